#include "cli/commands.h"

#include "cli/terminal.h"
#include "renderer/compiler/shader_description.h"
#include "renderer/compiler/shader_library.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/output.h"
#include "renderer/core/text.h"
#include "renderer/platform/system.h"

#include <algorithm>

namespace frameproof::cli {
namespace {

struct InfoRequest {
    std::vector<std::string> files;
    bool json = false;
    Options options;
    ShaderCode shader; // all but its file and its code
    std::optional<ShaderStage> stage;
};

/// What is said of one file.
struct FileInfo {
    std::string kind;
    Json::Object json; // the members after "file" and "kind"
    std::string text;  // what follows "FILE: ", ending in a newline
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
            auto [json, text] = describe_shader(*compile(file));
            return {"shader", std::move(json), std::move(text)};
        }
        throw InputError(
            format_text("{}: unknown kind of file; expected a shader (.hlsl, .dxil, .cso)", to_utf8(file)));
    }

private:
    SharedShader compile(const Path& file) {
        ShaderCode code = request_.shader;
        code.file = file;
        code.code = FileReader(settings_.confine).read(file);
        return shaders_.user(code, request_.stage, settings_);
    }

    const InfoRequest& request_;
    Settings settings_ = request_.options.settings();
    DiskCache cache_{platform::cache_folder()};
    ShaderLibrary shaders_{cache_};
};

ExitCode run_info(const InfoRequest& request) {
    FileInspector inspector(request);
    Json::Array entries;
    ExitCode code = ExitCode::ok;
    for (const std::string& file : request.files) {
        throw_if_interrupted();
        Json::Object entry{{"file", file}};
        try {
            FileInfo info = inspector.describe(utf8_path(file));
            if (!request.json) write_stdout(format_text("{}: {}", file, info.text));
            entry.emplace_back("kind", info.kind);
            std::ranges::move(info.json, std::back_inserter(entry));
        } catch (const InputError& error) {
            print_message(format_text("frameproof: {}", error.what()));
            entry.emplace_back("error", error.what());
            code = error.code();
        }
        entries.emplace_back(std::move(entry));
    }
    if (request.json) write_stdout(to_json_text(Json::Object{{"version", 1}, {"files", std::move(entries)}}));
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
        .summary = "Describe files, with no device: what a shader needs",
        .examples = "Example:\n  frameproof info blur.hlsl --entry horizontal -D RADIUS=4",
        .arguments = {required(list_option("FILE", "", request->files, "HLSL, or DXBC or DXIL bytecode")),
                      flag("--json", request->json, "Print one JSON document"),
                      text_option("--entry", "NAME", request->shader.entry, "A shader's entry point; by default, main"),
                      stage_option(request->stage),
                      list_option("--compiler-option", "WORD", request->shader.compiler_options,
                                  "One word for the compiler, as in --compiler-option=-Zpr")},
        .run = [request] { return run_info(*request); }};

    // Of the render options, only those that change how a file is read.
    constexpr std::array<std::string_view, 4> reading{"--shader-model", "--define", "--include", "--confine"};
    add_render_options(command, request->options);
    std::erase_if(command.arguments, [&](const Argument& argument) {
        return argument.group == "Render options" &&
               std::ranges::count(reading, split(argument.names, ',').back()) == 0;
    });
    return command;
}

} // namespace frameproof::cli
