#pragma once

#include "renderer/load/models/common/model_options.h"
#include "renderer/scene/scene.h"

namespace frameproof {

/// Reads glTF 2.0, as text or as GLB. `path` is for messages and for finding the files that it names.
Scene parse_gltf(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options);

} // namespace frameproof
