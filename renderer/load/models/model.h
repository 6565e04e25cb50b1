#pragma once

#include "renderer/scene/scene.h"

namespace frameproof {

/// Which parts of a glTF file to use, each by name or index.
struct ModelChoice {
    std::optional<std::string> scene;
    std::optional<std::string> variant;
};

bool is_model_file(const Path& path);

/// Loads and validates a glTF, GLB, OBJ, STL or PLY file. Throws InputError, also when it has nothing to draw.
Scene load_model(const Path& path, const FileReader& files, const ModelChoice& choice = {});

} // namespace frameproof
