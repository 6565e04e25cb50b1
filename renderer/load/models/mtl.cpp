#include "renderer/load/models/mtl.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/load/models/line_reader.h"

#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace frameproof {
namespace {

struct MtlStatement {
    std::string_view keyword;
    int numbers; // 0 for a map
};

constexpr MtlStatement mtl_statements[] = {{"Kd", 3},     {"Ks", 3},     {"Ke", 3},     {"Ns", 1},    {"d", 1},
                                           {"Tr", 1},     {"Pr", 1},     {"Pm", 1},     {"Pc", 1},    {"Pcr", 1},
                                           {"map_Kd", 0}, {"map_Ks", 0}, {"map_Ke", 0}, {"map_d", 0}, {"map_Pr", 0},
                                           {"map_Pm", 0}, {"bump", 0},   {"norm", 0}};

/// These say nothing that a metallic-roughness picture needs. Any other is a mistake or a loss, and gets a warning.
constexpr std::string_view ignored_statements[] = {"newmtl", "ka",    "map_ka", "map_ns", "ni",
                                                   "illum",  "tf",    "kt",     "km",     "sharpness",
                                                   "ps",     "aniso", "anisor", "refl",   "map_refl"};

constexpr std::string_view map_options[] = {"-s",     "-o",  "-t",     "-mm",         "-bm",      "-blendu", "-blendv",
                                            "-boost", "-cc", "-clamp", "-colorspace", "-imfchan", "-texres", "-type"};

/// tinyobjloader would take the file's name for the numbers that "-s 2" or "-o 0 1" leave out.
std::string validated_map_options(LineReader& lines) {
    std::string text;
    while (lines.peek().starts_with('-')) {
        const std::string_view option = lines.word();
        const int numbers = option == "-s" || option == "-o" || option == "-t" ? 3 : option == "-mm" ? 2 : 0;
        text += format_text("{} ", option);
        if (numbers == 0)
            text += option == "-bm" ? format_text("{} ", lines.number()) : format_text("{} ", lines.word());
        for (int i = 0; i < numbers; ++i)
            text += format_text("{} ", i == 0 || parse_number(lines.peek()) ? lines.number() : option == "-s" ? 1 : 0);
    }
    return text;
}

/// Options belong before the file's name, but some exporters put them after it. A name may have spaces, so the options
/// begin where only options and their values are left.
std::string validated_map_statement(LineReader& lines) {
    const std::string before = validated_map_options(lines);
    const std::string_view rest = lines.rest();
    size_t name_end = rest.size();
    const std::string spaced = replace_all(rest, "\t", " ");
    const std::vector<std::string_view> words = split(spaced, ' ');
    for (size_t at = words.size(); at-- > 1;) {
        if (std::ranges::count(map_options, words[at]) == 0) {
            if (words[at].empty() || parse_number(words[at]) || words[at].find('.') == std::string_view::npos) continue;
            break;
        }
        name_end = static_cast<size_t>(words[at].data() - spaced.data());
    }
    lines.put_back(rest.substr(name_end));
    return before + validated_map_options(lines) + std::string(trim(rest.substr(0, name_end)));
}

/// tinyobjloader takes a bad number for 0, and one number for a colour's red alone.
std::string checked_arguments(LineReader& lines, const MtlStatement& statement) {
    if (statement.numbers == 0) return validated_map_statement(lines);
    const double first = lines.number();
    if (statement.numbers == 1 || lines.at_line_end()) return format_text("{0} {0} {0}", first);
    const double second = lines.number();
    return format_text("{} {} {}", first, second, lines.number());
}

tinyobj::material_t parse_statements(const std::string& statements) {
    std::istringstream stream(statements);
    std::map<std::string, int> names;
    std::vector<tinyobj::material_t> materials;
    tinyobj::LoadMtl(&names, &materials, &stream, nullptr, nullptr);
    return materials.back();
}

float unit_factor(float value) {
    return value > 0 ? std::min(value, 1.0F) : 0;
}

glm::vec3 unit_color(const float (&channels)[3]) {
    return {unit_factor(channels[0]), unit_factor(channels[1]), unit_factor(channels[2])};
}

} // namespace

void MaterialLibrary::read(std::string_view text, const Path& path) {
    LineReader lines(text, path, LineReader::Dialect::wavefront);
    Definition* definition = nullptr;
    bool has_warned = false;
    const auto read_statement = [&] {
        const std::string_view written = lines.keyword();
        std::string keyword = to_lower(written);
        if (keyword == "newmtl") definition = &(definitions_[std::string(lines.rest())] = {path});
        if (keyword == "map_bump") keyword = "bump";
        for (const MtlStatement& statement : mtl_statements) {
            if (keyword != to_lower(statement.keyword)) continue;
            if (!definition) lines.fail(format_text("'{}' comes before any 'newmtl'", statement.keyword));
            definition->statements += format_text("{} {}\n", statement.keyword, checked_arguments(lines, statement));
            definition->places[keyword] = lines.where();
            return;
        }
        if (std::ranges::count(ignored_statements, keyword) == 0 && !std::exchange(has_warned, true))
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
    return definition.id;
}

ClassicMaterial MaterialLibrary::convert(Definition& definition) {
    const tinyobj::material_t source = parse_statements(definition.statements);
    const auto states = [&](const char* keyword) { return definition.places.contains(keyword); };
    const auto texture = [&](const char* keyword, const std::string& file, const tinyobj::texture_option_t& options) {
        std::optional<TextureUse> use;
        if (file.empty() || !states(keyword)) return use;
        Texture added{model_.image(file, definition.path, definition.places[keyword])};
        if (options.clamp) added.sampler.wrap_u = added.sampler.wrap_v = Wrap::clamp;
        return use = {model_.scene.textures.add(added), 0,
                      flipped_transform({options.scale[0], options.scale[1]},
                                        {options.origin_offset[0], options.origin_offset[1]})};
    };
    ClassicMaterial classic{plain_material()};
    Material& material = classic.material;
    const auto map = [&](Map role, const char* keyword, const std::string& file, const auto& options) {
        const auto use = texture(keyword, file, options);
        if (use) material.maps[role] = *use;
        return use.has_value();
    };
    // Exporters write a black factor, or none, beside a map that is meant to show as it is.
    const auto tint = [](const glm::vec3& factor, bool mapped) {
        return mapped && factor == glm::vec3(0) ? glm::vec3(1) : factor;
    };

    const bool textured = map(Map::base_color, "map_kd", source.diffuse_texname, source.diffuse_texopt);
    const glm::vec3 diffuse = states("kd") ? unit_color(source.diffuse) : glm::vec3(textured ? 1 : 0.5F);
    // Some write "Tr 1" for opaque, and nobody means an invisible material by it.
    const float opacity = states("d") || source.dissolve > 0 ? unit_factor(source.dissolve) : 1;
    material.base_color = {tint(diffuse, textured), opacity};
    material.emissive = tint(glm::max(glm::vec3(source.emission[0], source.emission[1], source.emission[2]), 0.0F),
                             map(Map::emissive, "map_ke", source.emissive_texname, source.emissive_texopt));
    map(Map::opacity, "map_d", source.alpha_texname, source.alpha_texopt);
    if (map(Map::normal, "norm", source.normal_texname, source.normal_texopt))
        material.normal_scale = source.normal_texopt.bump_multiplier;
    else if (map(Map::normal, "bump", source.bump_texname, source.bump_texopt))
        material.normal_scale = source.bump_texopt.bump_multiplier;

    const bool has_specular_map = map(Map::specular_color, "map_ks", source.specular_texname, source.specular_texopt);
    classic.roughness_map = texture("map_pr", source.roughness_texname, source.roughness_texopt);
    classic.metallic_map = texture("map_pm", source.metallic_texname, source.metallic_texopt);
    if (states("pr"))
        material.roughness = unit_factor(source.roughness);
    else if (states("ks") && unit_color(source.specular) == glm::vec3(0) && !has_specular_map)
        material.roughness = 1;
    else if (states("ns"))
        material.roughness = roughness_of_phong(source.shininess);
    material.metallic = unit_factor(source.metallic);
    material.clearcoat = unit_factor(source.clearcoat_thickness);
    material.clearcoat_roughness = unit_factor(source.clearcoat_roughness);
    return classic;
}

} // namespace frameproof
