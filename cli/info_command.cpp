#include "cli/commands.h"

#include "cli/asset_info.h"
#include "cli/input_files.h"
#include "cli/terminal.h"
#include "renderer/compiler/scene_template.h"
#include "renderer/compiler/shader_description.h"
#include "renderer/compiler/shader_library.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/text.h"
#include "renderer/load/models/model.h"
#include "renderer/os/system.h"

#include <algorithm>

namespace frameproof::cli {
namespace {

struct InfoRequest {
    std::vector<std::string> files;
    bool json = false;
    bool scene_template = false;
    Options options;
    ShaderCode shader; // all but its file and its code
    std::optional<ShaderStage> stage;
};

bool is_shader_file(const Path& file) {
    constexpr std::array<std::string_view, 9> extensions{".hlsl",    ".hlsli", ".fx",   ".fxh", ".usf",
                                                         ".compute", ".dxbc",  ".dxil", ".cso"};
    return std::ranges::count(extensions, lower_extension(file)) > 0;
}

class FileInspector {
public:
    explicit FileInspector(const InfoRequest& request) : request_(request) {}

    /// Throws InputError.
    FileInfo describe(const Path& file) {
        if (is_shader_file(file)) {
            auto [json, text] = describe_shader(*shaders_.user(read_shader(file), request_.stage, settings_));
            return {"shader", std::move(json), std::move(text)};
        }
        if (is_image_file(file)) return image_info(file, settings_);
        if (is_rendered_file(file)) return scene_info(file, request_.options);
        throw InputError(to_utf8(file),
                         format_text("unknown kind of file; expected a model ({}), a scene (.json, .xml), an image "
                                     "or a shader (.hlsl, .dxil, .cso)",
                                     model_extensions()));
    }

    SceneTemplate make_template(const Path& file) {
        const ShaderCode code = read_shader(file);
        return scene_template(*shaders_.user(code, request_.stage, settings_), code, settings_);
    }

private:
    [[nodiscard]] ShaderCode read_shader(const Path& file) {
        ShaderCode code = request_.shader;
        code.file = file;
        settings_.origin = file;
        code.code = reader_for(settings_).read(file);
        return code;
    }

    const InfoRequest& request_;
    Settings settings_ = request_.options.settings();
    DiskCache cache_{os::cache_folder()};
    ShaderLibrary shaders_{cache_};
};

ExitCode print_scene_template(const InfoRequest& request) {
    if (request.files.size() != 1 || !is_shader_file(utf8_path(request.files[0])))
        throw InputError("--scene-template takes one shader");
    const SceneTemplate made = FileInspector(request).make_template(utf8_path(request.files[0]));
    print_text(to_json_text(made.scene));
    std::string outputs = made.outputs.empty() ? " -o picture.png" : "";
    for (const std::string& id : made.outputs) outputs += format_text(" --save {0}={0}.npy", id);
    print_message(
        format_text("Save this here as scene.json, fill it in, and run: frameproof render scene.json{}", outputs));
    return ExitCode::ok;
}

ExitCode run_info(const InfoRequest& request) {
    if (request.scene_template) return print_scene_template(request);
    FileInspector inspector(request);
    Json::Array entries;
    ExitCode code = ExitCode::ok;
    const auto refuse = [&](const std::string& file, const std::exception& exception) {
        const Error error(diagnostic_of(exception));
        print_message(format_text("frameproof: {}", error.what()));
        entries.emplace_back(Json::Object{{"file", file}, {"error", error.what()}});
        code = std::max(code, error.code());
    };
    std::vector<InputFile> inputs;
    for (const std::string& argument : request.files) {
        try {
            std::ranges::move(find_inputs({argument}).files, std::back_inserter(inputs));
        } catch (const InputError& error) {
            refuse(argument, error);
        }
    }
    for (const InputFile& input : inputs) {
        throw_if_interrupted();
        FileInfo info;
        try {
            info = inspector.describe(utf8_path(input.file));
        } catch (const std::exception& exception) {
            refuse(input.file, exception);
            continue;
        }
        if (!request.json) print_text(format_text("{}: {}", input.file, info.text));
        info.json.insert(info.json.begin(), {{"file", input.file}, {"kind", info.kind}});
        entries.emplace_back(std::move(info.json));
    }
    if (request.json) print_text(to_json_text(Json::Object{{"version", 1}, {"files", std::move(entries)}}));
    return code;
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
    auto request = std::make_shared<InfoRequest>();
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
                      text_option("--entry", "NAME", request->shader.entry, "A shader's entry point; by default, main"),
                      stage_option(request->stage),
                      list_option("--compiler-option", "WORD", request->shader.compiler_options,
                                  "One word for the compiler, as in --compiler-option=-Zpr")},
        .run = [request] { return run_info(*request); }};

    // Of the render options, only those that change how a file is read.
    constexpr std::array<std::string_view, 13> reading{
        "--shader-model", "--define", "--include", "--confine",          "--root", "--allow",      "--scene",
        "--variant",      "--set",    "--lenient", "--ignore-extension", "--up",   "--no-batching"};
    add_render_options(command, request->options);
    std::erase_if(command.arguments, [&](const Argument& argument) {
        return argument.group == "Render options" &&
               std::ranges::count(reading, split(argument.names, ',').back()) == 0;
    });
    return command;
}

} // namespace frameproof::cli
