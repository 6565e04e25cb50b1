#pragma once

#include "renderer/core/files.h"
#include "renderer/load/models/common/model_options.h"
#include "renderer/scene/math.h"

#include <assimp/scene.h>

#include <array>
#include <memory>
#include <span>

namespace frameproof::assimp {

using ImportedScene = std::unique_ptr<const aiScene, void (*)(const aiScene*)>;
using Version = std::array<unsigned, 3>;

bool has_same_layout(const Version& first, const Version& second);
/// Loads Assimp on first use, and has it parse COLLADA. `file` is for messages. Throws InputError.
ImportedScene import_scene(std::string_view text, const std::string& file, const ModelOptions& options);

/// One of Assimp's arrays, whose pointer is null where the data is absent.
template <class T>
std::span<const T> array_of(const T* first, size_t count) {
    return {first, first ? count : 0};
}

inline std::string_view text_of(const aiString& text) {
    return text.C_Str();
}

} // namespace frameproof::assimp
