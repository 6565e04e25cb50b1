#include "cli/commands.h"

#include "cli/render_job.h"
#include "cli/strict.h"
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

Destination saved_output(const std::string& text) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos) throw InputError("--save: expected ID=FILE, found '" + text + "'");
    return {text.substr(0, equals), text.substr(equals + 1)};
}

} // namespace

Command render_command() {
    auto job = std::make_shared<RenderJob>();
    Command command{
        .name = "render",
        .summary = "Render scenes, models or pixel shaders to PNG or EXR",
        .examples =
            "Examples:\n"
            "  frameproof render chair.glb -o chair.png\n"
            "  frameproof render models/*.glb -o 'thumbnails/{name}.png' --size 256x256 --background transparent\n"
            "  frameproof render chair.glb --turntable 36 -o 'spin/{frame}.png'",
        .arguments =
            {required(list_option(
                 "INPUT", "", job->inputs,
                 "A scene (.json, .xml), a model (glTF, OBJ, STL, PLY, FBX, COLLADA, 3MF) or a pixel shader (.hlsl)")),
             {.names = "-o,--output",
              .placeholder = "FILE",
              .help = "The picture: .png, or .exr for linear light. {name} is the input's stem, {frame} the "
                      "frame number, and - is stdout",
              .accept =
                  [job](const std::string& pattern) {
                      std::erase_if(job->destinations, [](const Destination& one) { return one.id.empty(); });
                      job->destinations.push_back({"", pattern});
                  }},
             {.names = "--save",
              .count = Argument::Count::many,
              .placeholder = "ID=FILE",
              .help = "Also write a target or buffer of the scene, as .bin, .npy, .exr or .png. May be repeated",
              .accept = [job](const std::string& text) { job->destinations.push_back(saved_output(text)); }},
             strict_flag(job->strict)},
        .run = [job] {
            if (job->destinations.empty()) throw InputError("--output is required, unless --save is given");
            job->inputs = expand_wildcards(job->inputs);
            run_render_job(*job);
            return ExitCode::ok;
        }};
    add_render_options(command, job->options);
    return command;
}

} // namespace frameproof::cli
