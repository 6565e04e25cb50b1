#pragma once

#include "renderer/core/error.h"
#include "renderer/core/files.h"
#include "renderer/core/format.h"

#include <bit>
#include <cstring>

namespace frameproof {

static_assert(std::endian::native == std::endian::little, "Direct3D 12 runs on little-endian machines only");

/// The little-endian value at an address of any alignment.
template <class T>
T load_unaligned(const char* bytes) {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
    return value;
}

/// A place in a binary file.
struct BytePlace {
    /// "FILE: byte OFFSET".
    [[nodiscard]] std::string where() const { return format_text("{}: byte {}", to_utf8(path), offset); }
    [[noreturn]] void fail(std::string_view cause) const { throw InputError(where(), cause); }

    const Path& path;
    size_t offset;
};

} // namespace frameproof
