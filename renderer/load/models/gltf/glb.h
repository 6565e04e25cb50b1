#pragma once

#include "renderer/core/files.h"

namespace frameproof::gltf {

struct Chunks {
    std::string_view json;
    std::optional<std::string_view> binary;
};

/// The chunks of a GLB file. Any other file is taken to be JSON throughout.
Chunks split_chunks(std::string_view bytes, const Path& path);

} // namespace frameproof::gltf
