#include "renderer/load/load.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/timings.h"
#include "renderer/load/container/scene_file.h"
#include "renderer/load/models/model.h"

namespace frameproof {
namespace {

Scene load_pixel_shader(const Path& path, const FileReader& files) {
    UserPass pass;
    pass.name = to_utf8(path.stem());
    pass.shader = {path, files.read(path)};
    pass.bindings.where = to_utf8(path);
    Scene scene;
    scene.passes.push_back(std::move(pass));
    return scene;
}

Scene load_scene(const Path& path, const Settings& settings) {
    const FileReader files(settings.confine);
    const std::string extension = lower_extension(path);
    if (extension == ".json" || extension == ".xml") return load_scene_file(path, files, settings.set);
    if (extension != ".hlsl" && !is_model_file(path))
        throw InputError(format_text("{}: unknown kind of input; expected a scene (.json, .xml), a model (.gltf, .glb, "
                                     ".obj, .stl, .ply) or a pixel shader (.hlsl)",
                                     to_utf8(path)));
    if (!settings.set.empty())
        throw InputError(format_text("{}: --set needs a scene file; this input has no components", to_utf8(path)));
    if (extension == ".hlsl") return load_pixel_shader(path, files);
    return load_model(path, files, {settings.scene, settings.variant});
}

} // namespace

Input load_input(const Path& path, const Options& options) {
    const TimedPhase phase("load");
    auto scene = std::make_shared<Scene>(load_scene(path, options.settings()));
    scene->file = path;
    Settings settings = scene->options.under(options).settings();
    return {std::move(scene), std::move(settings)};
}

} // namespace frameproof
