#include "renderer/load/load.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/timings.h"
#include "renderer/load/container/scene_file.h"
#include "renderer/load/models/model.h"
#include "renderer/scene/mesh.h"
#include "renderer/scene/pose.h"

namespace frameproof {
namespace {

Scene load_pixel_shader(const Path& path, const FileReader& files) {
    UserPass pass;
    pass.name = to_utf8(path.stem());
    pass.shader = ShaderCode{path, files.read(path)};
    pass.bindings.where = to_utf8(path);
    Scene scene;
    scene.passes.push_back(std::move(pass));
    return scene;
}

Scene load_scene(const Path& path, const FileReader& files, const Options& options, uint64_t decoded_pixels) {
    const Settings settings = options.settings();
    const std::string extension = lower_extension(path);
    if ((settings.scene || settings.variant) && !is_model_file(path))
        throw InputError(to_utf8(path),
                         "--scene and --variant need a glTF file; in a scene file, they are properties of a model");
    if (extension == ".json" || extension == ".xml" || !settings.scene_text.empty())
        return load_scene_file(path, files, options, decoded_pixels);
    const bool is_shader = extension == ".hlsl" || extension == ".dxil" || extension == ".cso";
    if (!is_shader && !is_model_file(path))
        throw InputError(to_utf8(path),
                         format_text("unknown kind of input; expected a scene (.json, .xml), a model ({}) or a "
                                     "pixel shader (.hlsl, .dxil, .cso)",
                                     model_extensions()));
    if (!settings.set.empty())
        throw InputError(to_utf8(path), "--set needs a scene file; this input has no components");
    if (is_shader) return load_pixel_shader(path, files);
    ModelOptions model = ModelOptions::from(settings);
    model.decoded_pixels = decoded_pixels;
    return load_model(path, files, model);
}

/// Objects share meshes, so a scene that is small in memory can still ask for too much in each frame.
void refuse_excess_work(const Scene& scene) {
    double primitives = 0;
    double deformed_vertices = 0; // each object has its own copy of these
    for (const Node& node : scene.nodes)
        for (const Part& part : node.parts) {
            const Mesh& mesh = scene.meshes[part.mesh];
            const size_t vertices = mesh.vertices.positions.size();
            const size_t copies = node.instances ? scene.instances[node.instances].size() : 1;
            primitives += static_cast<double>(primitive_count(mesh)) * static_cast<double>(copies);
            if (mesh.waves || Pose::deforms(node, mesh)) deformed_vertices += static_cast<double>(vertices);
        }
    const auto check = [&](double count, uint64_t most, std::string_view unit) {
        if (count > static_cast<double>(most))
            throw InputError(
                to_utf8(scene.file),
                format_text("its objects and their copies come to {:.0f} {}; the limit is {}", count, unit, most));
    };
    check(primitives, limits::drawn_primitives, "triangles, lines and points");
    check(deformed_vertices, limits::scene_vertices, "vertices of skins, morphs and water");
}

} // namespace

FileReader reader_for(const Path& path, const Options& options) {
    Settings settings = options.settings();
    if (settings.origin.empty()) settings.origin = path;
    return reader_for(settings);
}

Input load_input(const Path& path, const Options& options) {
    return load_input(path, options, reader_for(path, options));
}

Input load_input(const Path& path, const Options& options, const FileReader& files, uint64_t decoded_pixels) {
    const TimedPhase phase("load");
    const DiagnosticLog log(options.settings().policy());
    auto scene = std::make_shared<Scene>(load_scene(path, files, options, decoded_pixels));
    scene->file = path;
    refuse_excess_work(*scene);
    return with_options({std::move(scene), Settings(), files.history()}, options);
}

Input with_options(const Input& input, const Options& options) {
    Settings settings = input.scene->options.under(options).settings();
    if (settings.origin.empty()) settings.origin = input.scene->file;
    if (const double end = settings.time_of(settings.frame_count() - 1).value_or(0); end > limits::seconds)
        throw InputError(
            to_utf8(input.scene->file),
            format_text("the last frame is at {} s; the limit on scene time is {} s", end, limits::seconds));
    return {input.scene, std::move(settings), input.files};
}

} // namespace frameproof
