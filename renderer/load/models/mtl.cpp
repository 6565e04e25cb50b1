#include "renderer/load/models/mtl.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <utility>

namespace frameproof {
namespace {

constexpr std::string_view color_statements[] = {"kd", "ks", "ke"};
constexpr std::string_view number_statements[] = {"ns", "d", "tr", "pr", "pm", "pc", "pcr"};
constexpr std::string_view map_statements[] = {"map_kd", "map_ks", "map_ke", "map_d",
                                               "map_pr", "map_pm", "bump",   "norm"};

/// These say nothing that a metallic-roughness picture needs. Any other is a mistake or a loss, and gets a warning.
constexpr std::string_view ignored_statements[] = {"newmtl", "ka",    "map_ka", "map_ns", "ni",
                                                   "illum",  "tf",    "kt",     "km",     "sharpness",
                                                   "ps",     "aniso", "anisor", "refl",   "map_refl"};

constexpr std::string_view map_options[] = {"-s",     "-o",  "-t",     "-mm",         "-bm",      "-blendu", "-blendv",
                                            "-boost", "-cc", "-clamp", "-colorspace", "-imfchan", "-texres", "-type"};

bool is_among(std::span<const std::string_view> words, std::string_view word) {
    return std::ranges::count(words, word) > 0;
}

} // namespace

void MaterialLibrary::read_map_options(LineReader& lines, MapStatement& map) {
    // Only the first number of an option must be given.
    const auto read_numbers = [&](int count, float absent) {
        glm::vec3 numbers(absent);
        for (int i = 0; i < count && (i == 0 || parse_number(lines.peek())); ++i)
            numbers[i] = static_cast<float>(lines.number());
        return numbers;
    };
    while (is_among(map_options, lines.peek())) {
        const std::string_view option = lines.word();
        if (option == "-s")
            map.scale = read_numbers(3, 1);
        else if (option == "-o")
            map.offset = read_numbers(3, 0);
        else if (option == "-bm")
            map.bump_scale = read_numbers(1, 1).x;
        else if (option == "-t" || option == "-mm")
            read_numbers(option == "-t" ? 3 : 2, 0);
        else if (const std::string_view value = lines.word(); option == "-clamp")
            map.clamps = value != "off";
    }
}

/// Options belong before the file's name, but some exporters put them after it. A name may have spaces, so the options
/// begin where only options and their values are left.
MaterialLibrary::MapStatement MaterialLibrary::read_map(LineReader& lines) {
    MapStatement map{.where = lines.where()};
    read_map_options(lines, map);
    const std::string_view rest = lines.rest();
    size_t name_end = rest.size();
    const std::string spaced = replace_all(rest, "\t", " ");
    const std::vector<std::string_view> words = split(spaced, ' ');
    for (size_t at = words.size(); at-- > 1;) {
        if (is_among(map_options, words[at]))
            name_end = static_cast<size_t>(words[at].data() - spaced.data());
        else if (!parse_number(words[at]) && words[at].find('.') != std::string_view::npos)
            break;
    }
    map.file = trim(rest.substr(0, name_end));
    lines.put_back(rest.substr(name_end));
    read_map_options(lines, map);
    return map;
}

void MaterialLibrary::read(std::string_view text, const Path& path) {
    LineReader lines(text, path, LineReader::Dialect::wavefront);
    Definition* definition = nullptr;
    bool has_warned = false;
    const auto read_statement = [&] {
        const std::string_view written = lines.keyword();
        std::string keyword = to_lower(written);
        if (keyword == "newmtl") definition = &(definitions_[std::string(lines.rest())] = {path});
        if (keyword == "map_bump") keyword = "bump";
        const bool is_color = is_among(color_statements, keyword);
        const bool is_map = is_among(map_statements, keyword);
        if (is_color || is_map || is_among(number_statements, keyword)) {
            if (!definition) lines.fail(format_text("'{}' comes before any 'newmtl'", written));
            if (is_map) return void(definition->maps[keyword] = read_map(lines));
            glm::dvec3 factor(lines.number());
            if (is_color && !lines.at_line_end()) factor = {factor.r, lines.number(), lines.number()};
            definition->factors[keyword] = factor;
            return;
        }
        if (!is_among(ignored_statements, keyword) && !std::exchange(has_warned, true))
            tolerate(lines.where(), format_text("'{}' is not supported", written.substr(0, 20)),
                     "skips it, and any other such statement");
    };
    while (lines.next_line()) model_.options.attempt("skips the line", read_statement);
}

Id<Material> MaterialLibrary::material(const std::string& name) {
    const auto found = definitions_.find(name);
    if (found == definitions_.end()) return {};
    Definition& definition = found->second;
    if (!definition.id) definition.id = materials_.add(convert(definition), definition.path);
    model_.scene.materials[definition.id].name = name;
    return definition.id;
}

ClassicMaterial MaterialLibrary::convert(const Definition& definition) {
    const auto states = [&](const char* keyword) { return definition.factors.contains(keyword); };
    const auto factor = [&](const char* keyword, float absent = 0) {
        return states(keyword) ? glm::max(definition.factors.at(keyword), 0.0F) : glm::vec3(absent);
    };
    const auto unit = [&](const char* keyword, float absent = 0) { return glm::min(factor(keyword, absent), 1.0F); };
    const auto texture = [&](const char* keyword) -> std::optional<TextureUse> {
        const auto found = definition.maps.find(keyword);
        if (found == definition.maps.end() || found->second.file.empty()) return std::nullopt;
        const MapStatement& map = found->second;
        Texture added{model_.image(map.file, definition.path, map.where)};
        if (map.clamps) added.sampler.wrap_u = added.sampler.wrap_v = Wrap::clamp;
        return TextureUse{model_.scene.textures.add(added), 0, flipped_transform(map.scale, map.offset)};
    };
    ClassicMaterial classic{plain_material()};
    Material& material = classic.material;
    const auto map = [&](Map role, const char* keyword) {
        const auto use = texture(keyword);
        if (use) material.maps[role] = *use;
        return use.has_value();
    };
    // Exporters write a black factor, or none, beside a map that is meant to show as it is.
    const auto tint = [](const glm::vec3& color, bool mapped) {
        return mapped && color == glm::vec3(0) ? glm::vec3(1) : color;
    };

    const bool textured = map(Map::base_color, "map_kd");
    // Some write "Tr 1" for opaque, and nobody means an invisible material by it.
    const float opacity = unit("d", unit("tr").x < 1 ? 1 - unit("tr").x : 1).x;
    material.base_color = {tint(unit("kd", textured ? 1 : 0.5F), textured), opacity};
    material.emissive = tint(factor("ke"), map(Map::emissive, "map_ke"));
    map(Map::opacity, "map_d");
    for (const char* keyword : {"norm", "bump"})
        if (!material.maps.contains(Map::normal) && map(Map::normal, keyword))
            material.normal_scale = definition.maps.at(keyword).bump_scale;

    const bool has_specular_map = map(Map::specular_color, "map_ks");
    classic.roughness_map = texture("map_pr");
    classic.metallic_map = texture("map_pm");
    if (states("pr"))
        material.roughness = unit("pr").x;
    else if (unit("ks", 1) == glm::vec3(0) && !has_specular_map)
        material.roughness = 1;
    else if (states("ns"))
        material.roughness = roughness_of_phong(factor("ns").x);
    material.metallic = unit("pm").x;
    material.clearcoat = unit("pc").x;
    material.clearcoat_roughness = unit("pcr").x;
    return classic;
}

} // namespace frameproof
