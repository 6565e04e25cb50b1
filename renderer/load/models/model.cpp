#include "renderer/load/models/model.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/load/models/formats.h"
#include "renderer/load/models/gltf/gltf.h"
#include "renderer/scene/scene.h"

#include <algorithm>

namespace frameproof {
namespace {

struct ModelFormat {
    std::string_view extension;
    decltype(&parse_gltf) parse;
};

constexpr ModelFormat model_formats[] = {{".gltf", parse_gltf},   {".glb", parse_gltf},    {".obj", parse_obj},
                                         {".stl", parse_stl},     {".ply", parse_ply},     {".fbx", parse_fbx},
                                         {".dae", parse_collada}, {".zae", parse_collada}, {".3mf", parse_3mf}};

const ModelFormat* format_of(const Path& path) {
    const auto* found = std::ranges::find(model_formats, lower_extension(path), &ModelFormat::extension);
    return found == std::end(model_formats) ? nullptr : found;
}

/// Puts every node below a new one, which has to come first.
void add_root(Scene& scene, const glm::dmat4& matrix) {
    Table<Node> nodes;
    nodes.add({.matrix = matrix});
    for (Node& node : scene.nodes) {
        node.parent.index = node.parent ? node.parent.index + 1 : 0;
        nodes.add(std::move(node));
    }
    scene.nodes = std::move(nodes);
    for (Skin& skin : scene.skins)
        for (Id<Node>& joint : skin.joints) ++joint.index;
    for (Camera& camera : scene.cameras) ++camera.node.index;
    for (Animation& animation : scene.animations)
        for (Channel& channel : animation.channels)
            if (channel.node) ++channel.node.index;
}

} // namespace

#if !FRAMEPROOF_HAS_ASSIMP
Scene parse_collada(std::string_view /*bytes*/, const Path& path, const FileReader& /*files*/,
                    const ModelOptions& /*options*/) {
    throw InputError(to_utf8(path), "this build of frameproof lacks Assimp, which reads COLLADA");
}
#endif

bool is_model_file(const Path& path) {
    return format_of(path) != nullptr;
}

std::string model_extensions() {
    std::vector<std::string> extensions;
    for (const ModelFormat& format : model_formats) extensions.emplace_back(format.extension);
    return join(extensions, ", ");
}

Scene load_model(const Path& path, const FileReader& files, const ModelOptions& options) {
    return parse_model(files.read(path), path, files, options);
}

Scene parse_model(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options) {
    const ModelFormat* format = format_of(path);
    if (!format) throw InputError(to_utf8(path), format_text("not a model; expected {}", model_extensions()));
    if ((options.scene || options.variant) && format->parse != parse_gltf)
        throw InputError(to_utf8(path), "only glTF files have scenes and variants to choose from");
    const DiagnosticLog log(options.lenient ? Policy().allow(DiagnosticKind::guess) : Policy());
    Scene scene = format->parse(bytes, path, files, options);
    if (scene.meshes.empty()) throw InputError(to_utf8(path), "the model has nothing to draw");
    if (options.up == UpAxis::z) add_root(scene, z_up_to_y_up);
    return scene;
}

} // namespace frameproof
