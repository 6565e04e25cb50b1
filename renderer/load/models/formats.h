#pragma once

#include "renderer/load/models/common/model_options.h"
#include "renderer/scene/scene.h"

namespace frameproof {

/// In these, `path` is for messages and for finding the files that the model names.

Scene parse_obj(std::string_view text, const Path& path, const FileReader& files, const ModelOptions& options);
Scene parse_ply(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options);
Scene parse_stl(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options);
/// FBX, COLLADA or 3MF, by the path's extension.
Scene parse_with_assimp(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options);

} // namespace frameproof
