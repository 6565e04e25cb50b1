#pragma once

#include "renderer/load/models/gltf/gltf.h"

namespace frameproof {

bool is_model_file(const Path& path);

/// Loads and validates a glTF, GLB, OBJ, STL or PLY file. Throws InputError, also when it has nothing to draw.
Scene load_model(const Path& path, const FileReader& files, const ModelChoice& choice = {});

/// The same, for a file that has been read.
Scene parse_model(std::string_view bytes, const Path& path, const FileReader& files, const ModelChoice& choice = {});

} // namespace frameproof
