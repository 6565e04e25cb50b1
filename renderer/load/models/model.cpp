#include "renderer/load/models/model.h"

#include "renderer/core/error.h"

namespace frameproof {

bool is_model_file(const Path& path) {
    return lower_extension(path) == ".gltf" || lower_extension(path) == ".glb";
}

Scene load_model(const Path& path, const FileReader& /*files*/, const ModelChoice& /*choice*/) {
    throw InputError(to_utf8(path) + ": models are not supported yet");
}

} // namespace frameproof
