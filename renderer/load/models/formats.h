#pragma once

#include "renderer/scene/scene.h"

namespace frameproof {

/// In these, `path` is for messages and for finding the files that the model names.

Scene parse_obj(std::string_view text, const Path& path, const FileReader& files);
Scene parse_ply(std::string_view bytes, const Path& path, const FileReader& files);
Scene parse_stl(std::string_view bytes, const Path& path);

} // namespace frameproof
