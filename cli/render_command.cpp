#include "cli/commands.h"

#include "cli/render_job.h"

namespace frameproof::cli {

Command render_command() {
    auto job = std::make_shared<RenderJob>();
    Command command{
        .name = "render",
        .summary = "Render scenes, models or pixel shaders to PNG",
        .examples =
            "Examples:\n"
            "  frameproof render chair.glb -o chair.png\n"
            "  frameproof render models/*.glb -o 'thumbnails/{name}.png' --size 256x256 --background transparent\n"
            "  frameproof render chair.glb --turntable 36 -o 'spin/{frame}.png'",
        .arguments = {required(list_option(
                          "INPUT", "", job->inputs,
                          "A scene (.json, .xml), a model (.gltf, .glb, .obj, .stl, .ply) or a pixel shader (.hlsl)")),
                      required(text_option(
                          "-o,--output", "FILE", job->output,
                          "The PNG; {name} is the input's stem, {frame} the frame number, and - is stdout"))},
        .run = [job] {
            run_render_job(*job);
            return ExitCode::ok;
        }};
    add_render_options(command, job->options);
    return command;
}

} // namespace frameproof::cli
