#pragma once

#include "renderer/scene/scene.h"

namespace frameproof {

/// Which parts of a glTF file to use, each by name or index.
struct ModelChoice {
    std::optional<std::string> scene;
    std::optional<std::string> variant;
};

/// Reads glTF 2.0, as text or as GLB. `path` is for messages and for finding the files that it names.
Scene parse_gltf(std::string_view bytes, const Path& path, const FileReader& files, const ModelChoice& choice = {});

} // namespace frameproof
