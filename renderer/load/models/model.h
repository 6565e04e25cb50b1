#pragma once

#include "renderer/load/models/common/model_options.h"
#include "renderer/scene/scene.h"

namespace frameproof {

bool is_model_file(const Path& path);
/// For messages: ".gltf, .glb, ...".
std::string model_extensions();

/// Loads and validates a model, in the format that its extension names. Throws InputError, also when it has nothing
/// to draw.
Scene load_model(const Path& path, const FileReader& files, const ModelOptions& options = {});
/// The same, for a file that has been read.
Scene parse_model(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options = {});

} // namespace frameproof
