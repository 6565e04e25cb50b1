#include "renderer/batch/info.h"

#include "renderer/batch/pass_list.h"
#include "renderer/compiler/shader_description.h"
#include "renderer/compiler/shader_library.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/image/dds.h"
#include "renderer/image/decode.h"
#include "renderer/image/number_array.h"
#include "renderer/load/load.h"
#include "renderer/load/models/model.h"
#include "renderer/os/system.h"
#include "renderer/scene/images.h"
#include "renderer/scene/statistics.h"

#include <algorithm>
#include <mutex>

namespace frameproof {
namespace {

std::string info_row(std::string_view name, std::string_view value) {
    return format_text("  {:<18}{}\n", name, value);
}

/// A row for each member that is a text, or a number other than 0.
std::string info_table(const Json::Object& members) {
    std::string text;
    for (const auto& [name, member] : members) {
        if (const auto* number = std::get_if<double>(&member.value); number && *number != 0)
            text += info_row(name, format_text("{}", *number));
        if (const auto* word = std::get_if<std::string>(&member.value)) text += info_row(name, *word);
    }
    return text;
}

void add_list(FileInfo& info, const char* key, const std::vector<std::string>& texts) {
    info.json.emplace_back(key, Json::Array(texts.begin(), texts.end()));
    if (!texts.empty()) info.text += info_row(key, join(texts, ", "));
}

/// As --camera and --animation take them.
template <class T>
std::vector<std::string> names_in(const Table<T>& table) {
    std::vector<std::string> names;
    for (const T& item : table) names.push_back(item.name.empty() ? std::to_string(names.size()) : item.name);
    return names;
}

Json::Object describe_pixels(Size size, std::string_view format) {
    return {{"width", size.width}, {"height", size.height}, {"pixels", size.area()}, {"format", format}};
}

FileInfo scene_info(Session& session, const Path& file, const Options& options) {
    const DiagnosticLog log;
    const Input input = session.load(file, options, 0);
    if (!input.settings.policy().allows(DiagnosticKind::fallback)) check_images(*input.scene); // under --strict
    const SceneStatistics& statistics = session.statistics();
    FileInfo info{is_model_file(file) ? "model" : "scene", std::get<Json::Object>(statistics.to_json().value)};
    info.text = info.kind + '\n' + info_table(info.json) + info_row("bounds", describe_bounds(statistics.bounds));
    add_list(info, "camera_names", names_in(input.scene->cameras));
    add_list(info, "animation_names", names_in(input.scene->animations));
    if (!is_model_file(file)) list_passes_and_resources(*input.scene, info.json, info.text);
    info.json.emplace_back("warnings", texts_to_json(warning_texts(findings_of(log.entries()))));
    info.json.emplace_back("findings", findings_to_json(findings_of(log.entries())));
    return info;
}

bool is_image_file(const Path& file) {
    constexpr std::array<std::string_view, 11> extensions{".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga",
                                                          ".hdr", ".exr", ".npy",  ".dds",  ".ktx2"};
    return std::ranges::count(extensions, lower_extension(file)) > 0;
}

FileInfo image_info(const Path& file, const Options& options) {
    const std::string bytes = reader_for(file, options).read(file);
    const std::string name = to_utf8(file);
    const std::string extension = lower_extension(file);
    FileInfo info{"image"};
    std::vector<std::string> channels;
    if (extension == ".hdr") {
        info.json = describe_pixels(decode_hdr(bytes, name).size, "rgbe");
        channels = {"R", "G", "B"};
    } else if (extension == ".dds") {
        const TextureData texture = decode_dds(bytes, name);
        const FormatInfo& format = format_info(texture.format);
        info.json = describe_pixels(texture.size, format.name);
        info.json.insert(info.json.end(), {{"layers", texture.layers}, {"mips", texture.mips}});
        channels = {"R", "G", "B", "A"};
        channels.resize(format.channels);
    } else {
        const Pixels array = decode_numbers(bytes, name);
        info.json = describe_pixels(array.size, name_of(array.channels.at(0).type));
        for (const Pixels::Channel& channel : array.channels)
            channels.push_back(channel.name.empty() ? std::to_string(channels.size()) : channel.name);
        // These files are all read as RGBA, so alpha is listed only where it is used.
        size_t opaque = 0;
        while (array.is_rgba() && opaque < array.count() && array.at(opaque, 3) == 1) ++opaque;
        if (opaque == array.count()) channels.pop_back();
    }
    info.json.emplace_back("file_bytes", bytes.size());
    info.text = "image\n" + info_table(info.json);
    add_list(info, "channels", channels);
    return info;
}

bool is_shader_file(const Path& file) {
    constexpr std::array<std::string_view, 9> extensions{".hlsl",    ".hlsli", ".fx",   ".fxh", ".usf",
                                                         ".compute", ".dxbc",  ".dxil", ".cso"};
    return std::ranges::count(extensions, lower_extension(file)) > 0;
}

/// Compiles one shader after another, in a worker of its own.
struct ShaderReader {
    ShaderReader& read(const Path& file, const Options& options) {
        settings = options.settings();
        if (settings.origin.empty()) settings.origin = file;
        code.file = file;
        code.code = reader_for(settings).read(file);
        shader = library.user(code, stage, settings);
        return *this;
    }

    ShaderCode code;
    std::optional<ShaderStage> stage;
    Settings settings = Settings();
    SharedShader shader;
    DiskCache cache{os::cache_folder()};
    ShaderLibrary library{cache};
};

} // namespace

void InfoJob::run(Session& session, const Replies<InfoJob>& reply) const {
    if (is_image_file(file)) return reply(image_info(file, options));
    if (is_rendered_file(file)) return reply(scene_info(session, file, options));
    throw InputError(to_utf8(file),
                     format_text("unknown kind of file; expected a model ({}), a scene (.json, .xml), an image "
                                 "or a shader (.hlsl, .dxil, .cso)",
                                 model_extensions()));
}

void describe_files(const std::vector<InputFile>& files, const InfoRequest& request,
                    const std::function<void(const std::string&, FileInfo, const std::optional<Diagnostic>&)>& report) {
    JobPlan plan;
    for (const InputFile& input : files) {
        const Path file = utf8_path(input.file);
        plan.items.emplace_back(plan_input(file, request.options)).isolated &= !is_shader_file(file);
    }
    std::vector<FileInfo> found(files.size());
    ShaderReader shaders{request.shader, request.stage};
    std::mutex one_shader;
    const auto attempt = [&](Executor& executor, size_t index) {
        const InfoJob job{utf8_path(files[index].file), files[index].with_origin(request.options)};
        if (!is_shader_file(job.file)) return executor.run(job, [&](FileInfo info) { found[index] = std::move(info); });
        const std::scoped_lock lock(one_shader);
        auto [json, text] = describe_shader(*shaders.read(job.file, job.options).shader);
        found[index] = {"shader", std::move(json), std::move(text)};
    };
    run_jobs(plan, attempt, [&](size_t index, const std::optional<Diagnostic>& error) {
        report(files[index].file, std::move(found[index]), error);
    });
}

SceneTemplate scene_template_for(const Path& shader, const InfoRequest& request, const std::optional<Path>& scene) {
    if (!is_shader_file(shader)) throw InputError("--scene-template takes one shader");
    ShaderReader reader{request.shader, request.stage};
    reader.read(shader, request.options);
    if (scene) {
        const Path folder = absolute(*scene).parent_path();
        reader.code.file = relative_path(shader, folder);
        for (Path& included : reader.settings.include_folders) included = relative_path(included, folder);
    }
    return scene_template(*reader.shader, reader.code, reader.settings);
}

} // namespace frameproof
