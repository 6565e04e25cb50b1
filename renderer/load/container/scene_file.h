#pragma once

#include "renderer/scene/scene.h"

namespace frameproof {

/// Assembles a scene from its JSON or XML file. `given` overrides the file's own settings. Throws InputError.
Scene load_scene_file(const Path& path, const FileReader& files, const Options& given,
                      uint64_t decoded_pixels = UINT64_MAX);

} // namespace frameproof
