#pragma once

#include "renderer/scene/scene.h"

namespace frameproof {

/// Assembles a scene from its JSON or XML file. Each override is ID.PROPERTY=VALUE. Throws InputError.
Scene load_scene_file(const Path& path, const FileReader& files, std::span<const std::string> overrides);

} // namespace frameproof
