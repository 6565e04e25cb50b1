#pragma once

#include "renderer/load/models/common/model_options.h"
#include "renderer/scene/scene.h"

namespace frameproof {

/// In these, `path` is for messages and for finding the files that the model names.

Scene parse_obj(std::string_view text, const Path& path, const FileReader& files, const ModelOptions& options);
Scene parse_ply(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options);
Scene parse_stl(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options);
Scene parse_fbx(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options);
Scene parse_3mf(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options);
/// Zipped, if the path ends in .zae.
Scene parse_collada(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options);

} // namespace frameproof
