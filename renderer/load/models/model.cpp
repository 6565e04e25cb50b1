#include "renderer/load/models/model.h"

#include "renderer/core/error.h"

namespace frameproof {

bool is_model_file(const Path& path) {
    return lower_extension(path) == ".gltf" || lower_extension(path) == ".glb";
}

Scene load_model(const Path& path, const FileReader& files, const ModelChoice& choice) {
    return parse_model(files.read(path), path, files, choice);
}

Scene parse_model(std::string_view bytes, const Path& path, const FileReader& files, const ModelChoice& choice) {
    Scene scene = parse_gltf(bytes, path, files, choice);
    if (scene.meshes.empty()) throw InputError(to_utf8(path) + ": the model has nothing to draw");
    return scene;
}

} // namespace frameproof
