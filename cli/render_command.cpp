#include "cli/commands.h"

#include "cli/render_job.h"
#include "golden/suite/glob.h"

namespace frameproof::cli {
namespace {

/// Windows's shells leave wildcards to the program. One that matches nothing stays, and is reported as a missing file.
std::vector<std::string> expand_wildcards(const std::vector<std::string>& inputs) {
    std::vector<std::string> files;
    for (const std::string& input : inputs) {
        std::error_code ignored;
        const size_t before = files.size();
        if (is_glob(input) && !std::filesystem::exists(utf8_path(input), ignored))
            for (const GlobMatch& match : find_files({}, input)) files.push_back(to_utf8(match.path));
        if (files.size() == before) files.push_back(input);
    }
    return files;
}

} // namespace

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
            job->inputs = expand_wildcards(job->inputs);
            run_render_job(*job);
            return ExitCode::ok;
        }};
    add_render_options(command, job->options);
    return command;
}

} // namespace frameproof::cli
