#include "renderer/load/container/scene_file.h"

#include "renderer/core/error.h"

namespace frameproof {

Scene load_scene_file(const Path& path, const FileReader& /*files*/, std::span<const std::string> /*overrides*/) {
    throw InputError(to_utf8(path) + ": scene files are not supported yet");
}

} // namespace frameproof
