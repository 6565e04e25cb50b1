#include "cli/commands.h"

#include "cli/terminal.h"
#include "renderer/batch/info.h"
#include "renderer/core/compact_json.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/write_file.h"

#include <algorithm>
#include <iterator>

namespace frameproof::cli {
namespace {

struct InfoArguments : InfoRequest {
    std::vector<std::string> files;
    bool json = false;
    bool scene_template = false;
    std::optional<Path> output;
};

ExitCode print_scene_template(const InfoArguments& request) {
    if (request.files.size() != 1) throw InputError("--scene-template takes one shader");
    if (request.output && (lower_extension(*request.output) != ".json" || exists(*request.output)))
        throw InputError(to_utf8(*request.output), "a template goes to a .json file that does not exist yet");
    const SceneTemplate made = scene_template_for(utf8_path(request.files[0]), request, request.output);
    constexpr size_t width = 100;
    const std::string text = to_compact_json(made.scene, width);
    request.output ? write_file(*request.output, text) : print_text(text);
    std::string outputs = made.outputs.empty() ? " -o picture.png" : "";
    for (const std::string& id : made.outputs) outputs += format_text(" --save {0}={0}.npy", id);
    print_message(format_text("{} it in, and run: frameproof render {}{}",
                              request.output ? "Wrote the scene. Fill" : "Save this here as scene.json, fill",
                              to_utf8(request.output.value_or("scene.json")), outputs));
    return ExitCode::ok;
}

ExitCode run_info(const InfoArguments& request) {
    const DiagnosticLog log(request.options.settings().policy());
    if (request.scene_template) return print_scene_template(request);
    if (request.output) throw InputError("--output needs --scene-template");
    Json::Array entries;
    const auto report = [&](const std::string& file, FileInfo info, const std::optional<Diagnostic>& error) {
        if (error) {
            relay(*error);
            entries.emplace_back(Json::Object{
                {"file", file}, {"error", error->text()}, {"findings", findings_to_json(findings_of({*error}))}});
            return;
        }
        if (!request.json) print_text(format_text("{}: {}", file, info.text));
        info.json.insert(info.json.begin(), {{"file", file}, {"kind", info.kind}});
        entries.emplace_back(std::move(info.json));
    };
    std::vector<InputFile> inputs;
    for (const std::string& argument : request.files) {
        try {
            std::ranges::move(find_inputs({argument}, request.options).files, std::back_inserter(inputs));
        } catch (const InputError& error) {
            report(argument, {}, error.diagnostic());
        }
    }
    describe_files(inputs, request, report);
    if (request.json) print_text(to_json_text(Json::Object{{"version", 1}, {"files", std::move(entries)}}));
    return exit_code_of(log.entries());
}

Argument stage_option(std::optional<ShaderStage>& stage) {
    return {"--stage", Argument::Count::one, "STAGE",
            "vertex, hull, domain, geometry, pixel or compute; by default, the entry point tells it",
            [&stage](const std::string& name) {
                const auto found = std::ranges::find(shader_stage_names, name);
                if (found == shader_stage_names.end())
                    throw InputError(
                        format_text("--stage: unknown stage '{}'{}", name, suggest(name, shader_stage_names)));
                stage = static_cast<ShaderStage>(found - shader_stage_names.begin());
            }};
}

} // namespace

Command info_command() {
    auto request = std::make_shared<InfoArguments>();
    Command command{
        .name = "info",
        .summary = "Describe files, with no device: how heavy a model is, what a shader needs",
        .examples =
            "Examples:\n  frameproof info chair.glb\n  frameproof info blur.hlsl --entry horizontal -D RADIUS=4",
        .arguments = {required(list_option(
                          "FILE", "", request->files,
                          format_text("A model, a scene, an image, HLSL or bytecode; or {}", input_files_help))),
                      flag("--json", request->json, "Print one JSON document"),
                      flag("--scene-template", request->scene_template,
                           "Print a scene that binds all that a shader needs"),
                      path_option("-o,--output", "FILE", request->output, "Write that scene to a new file"),
                      text_option("--entry", "NAME", request->shader.entry, "A shader's entry point; by default, main"),
                      stage_option(request->stage),
                      list_option("--compiler-option", "WORD", request->shader.compiler_options,
                                  "One word for the compiler, as in --compiler-option=-Zpr")},
        .run = [request] { return run_info(*request); }};

    // Of the render options, only those that change how a file is read.
    constexpr std::array<std::string_view, 14> reading{
        "--shader-model", "--define", "--include", "--confine",          "--root", "--allow",       "--scene",
        "--variant",      "--set",    "--lenient", "--ignore-extension", "--up",   "--no-batching", "--strict"};
    add_render_options(command, request->options);
    std::erase_if(command.arguments, [&](const Argument& argument) {
        return argument.group == "Render options" &&
               std::ranges::count(reading, split(argument.names, ',').back()) == 0;
    });
    return command;
}

} // namespace frameproof::cli
