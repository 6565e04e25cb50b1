#include "cli/asset_info.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/image/dds.h"
#include "renderer/image/decode.h"
#include "renderer/image/number_array.h"
#include "renderer/load/load.h"
#include "renderer/load/models/model.h"
#include "renderer/scene/scene.h"
#include "renderer/scene/statistics.h"

#include <algorithm>

namespace frameproof::cli {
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

} // namespace

FileInfo scene_info(const Path& file, const Options& options) {
    const DiagnosticLog log;
    const Input input = load_input(file, options);
    const SceneStatistics statistics = measure_scene(input);
    FileInfo info{is_model_file(file) ? "model" : "scene", std::get<Json::Object>(statistics.to_json().value)};
    info.text = info.kind + '\n' + info_table(info.json) + info_row("bounds", describe_bounds(statistics.bounds));
    add_list(info, "camera_names", names_in(input.scene->cameras));
    add_list(info, "animation_names", names_in(input.scene->animations));
    Json::Array warnings;
    for (const Diagnostic& warning : log.entries())
        if (warning.is_finding()) warnings.emplace_back(warning.text());
    info.json.emplace_back("warnings", std::move(warnings));
    return info;
}

bool is_image_file(const Path& file) {
    constexpr std::array<std::string_view, 10> extensions{".png", ".jpg", ".jpeg", ".webp", ".bmp",
                                                          ".tga", ".hdr", ".exr",  ".npy",  ".dds"};
    return std::ranges::count(extensions, lower_extension(file)) > 0;
}

FileInfo image_info(const Path& file, const Settings& settings) {
    const std::string bytes = FileReader::for_input(file, settings.roots, settings.confine).read(file);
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
        const bool holds_numbers = extension == ".exr" || extension == ".npy" || bytes.starts_with("\x89PNG");
        const NumberArray array = holds_numbers ? decode_numbers(bytes, name) : to_numbers(decode_image(bytes, name));
        info.json = describe_pixels(array.size, name_of(array.channels.at(0).type));
        for (const NumberArray::Channel& channel : array.channels)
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

} // namespace frameproof::cli
