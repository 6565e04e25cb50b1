#include "renderer/load/models/model.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/load/models/formats.h"

namespace frameproof {
namespace {

bool is_gltf_file(const Path& path) {
    return lower_extension(path) == ".gltf" || lower_extension(path) == ".glb";
}

Scene parse_by_extension(std::string_view bytes, const Path& path, const FileReader& files, const ModelChoice& choice) {
    if (is_gltf_file(path)) return parse_gltf(bytes, path, files, choice);
    if (!is_model_file(path))
        throw InputError(format_text("{}: not a model; expected .gltf, .glb, .obj, .stl or .ply", to_utf8(path)));
    if (choice.scene || choice.variant)
        throw InputError(format_text("{}: only glTF files have scenes and variants to choose from", to_utf8(path)));
    if (lower_extension(path) == ".obj") return parse_obj(bytes, path, files);
    return lower_extension(path) == ".ply" ? parse_ply(bytes, path, files) : parse_stl(bytes, path);
}

} // namespace

bool is_model_file(const Path& path) {
    const std::string extension = lower_extension(path);
    return is_gltf_file(path) || extension == ".obj" || extension == ".stl" || extension == ".ply";
}

Scene load_model(const Path& path, const FileReader& files, const ModelChoice& choice) {
    return parse_model(files.read(path), path, files, choice);
}

Scene parse_model(std::string_view bytes, const Path& path, const FileReader& files, const ModelChoice& choice) {
    Scene scene = parse_by_extension(bytes, path, files, choice);
    if (scene.meshes.empty()) throw InputError(to_utf8(path) + ": the model has nothing to draw");
    return scene;
}

} // namespace frameproof
