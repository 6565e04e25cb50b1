#include "renderer/passes/raster/variant_merging.h"

#include "renderer/core/format.h"

#include <algorithm>
#include <deque>
#include <set>

namespace frameproof {
namespace {

/// The maps that a shader can pass over, and still give the very numbers of one without them.
std::vector<Map> optional_maps() {
    std::vector<Map> maps;
    for (int kind = 0; kind < MAP_KINDS; ++kind)
        if (const auto map = static_cast<Map>(kind);
            map != Map::specular_glossiness && map != Map::iridescence_thickness && map != Map::anisotropy)
            maps.push_back(map);
    return maps;
}

/// What variants must have in common. The software device compiles a shader anew for other formats and samplers.
struct SharedPart {
    explicit SharedPart(const MaterialVariant& variant) : macros(variant.pixel->macros), samplers(variant.samplers) {
        static const std::vector<Map> maps = optional_maps();
        for (const Map map : maps)
            if (auto found = macros.extract(map_macro(map))) samples.insert(found.mapped());
        macros.erase("NORMAL_UV");
        macros.erase("CLEARCOAT"); // a coat of no strength changes nothing
        for (const auto& texture : variant.textures) are_colors.push_back(texture.is_color);
    }
    auto operator<=>(const SharedPart&) const = default;

    Macros macros;
    std::set<std::string> samples;
    std::vector<Sampler> samplers;
    std::vector<bool> are_colors;
};

struct Group {
    [[nodiscard]] bool admits(const Macros& more) const {
        return std::ranges::all_of(more, [&](const auto& macro) {
            const auto found = macros.find(macro.first);
            return found == macros.end() || found->second == macro.second;
        });
    }

    /// A map that only some members have is read under a condition.
    void share_shader() {
        for (const Map map : optional_maps()) {
            const std::string name = map_macro(map);
            const auto lacks = [&](const MaterialVariant* member) { return !member->pixel->macros.contains(name); };
            if (!macros.contains(name) || std::ranges::none_of(members, lacks)) continue;
            const std::string condition = format_text("has_map({})", static_cast<int>(map));
            if (map == Map::normal || map == Map::clearcoat_normal)
                macros["HAS_" + name] = condition;
            else
                macros[name] = format_text("({}?{}:1)", condition, macros[name]);
        }
        for (MaterialVariant* member : members) member->pixel->macros = macros;
    }

    Macros macros;
    std::vector<MaterialVariant*> members;
};

} // namespace

void merge_variants(std::span<MaterialVariant> variants) {
    std::map<SharedPart, std::deque<Group>> groups;
    for (MaterialVariant& variant : variants) {
        if (!variant.pixel) continue;
        const Macros& macros = variant.pixel->macros;
        std::deque<Group>& alike = groups[SharedPart(variant)];
        const auto found = std::ranges::find_if(alike, [&](const Group& group) { return group.admits(macros); });
        Group& group = found == alike.end() ? alike.emplace_back() : *found;
        group.macros.insert(macros.begin(), macros.end());
        group.members.push_back(&variant);
    }
    for (auto& [part, alike] : groups)
        for (Group& group : alike) group.share_shader();
}

} // namespace frameproof
