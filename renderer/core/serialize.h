#pragma once

#include "renderer/core/diagnostic.h"
#include "renderer/core/files.h"
#include "renderer/core/json.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>
#include <string>
#include <utility>

// Values as bytes, for this build's own workers and caches. A struct lists its members for cereal, in a member or a
// free function named `serialize`.

namespace cereal {

template <class Archive>
void save(Archive& archive, const std::filesystem::path& path) {
    archive(path.native());
}

template <class Archive>
void load(Archive& archive, std::filesystem::path& path) {
    std::filesystem::path::string_type name;
    archive(name);
    path = std::move(name);
}

} // namespace cereal

namespace frameproof {

template <class Archive>
void serialize(Archive& archive, Diagnostic& diagnostic) {
    archive(diagnostic.kind, diagnostic.place, diagnostic.cause, diagnostic.code);
}

template <class Archive>
void serialize(Archive& archive, Json& json) { // NOLINT(misc-no-recursion)
    archive(json.value);
}

template <class Archive>
void serialize(Archive& archive, FileReader::Roots& roots) {
    archive(roots.trees, roots.confine);
}

template <class Archive>
void serialize(Archive& archive, FileStamp& stamp) {
    archive(stamp.bytes, stamp.changed);
}

template <class... Values>
std::string to_bytes(const Values&... values) {
    std::ostringstream stream;
    cereal::BinaryOutputArchive{stream}(values...);
    return std::move(stream).str();
}

template <class Value>
Value from_bytes(std::string bytes) {
    std::istringstream stream(std::move(bytes));
    Value value{};
    cereal::BinaryInputArchive{stream}(value);
    return value;
}

} // namespace frameproof
