#include "golden/run/objects.h"

#include "golden/compare/heat_map.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/scene/scene.h"

#include <algorithm>
#include <bit>

namespace frameproof {
namespace {

/// For each pixel, the index of its node or its material, or Id::none.
std::vector<uint32_t> draw_indices(const Drawing& drawing, int frame, bool of_materials) {
    const DiagnosticLog repeated(Policy().allow(DiagnosticKind::guess), DiagnosticLog::Mode::silent);
    Input input = drawing.input();
    input.settings.channel = OutputChannel::ids;
    input.settings.numbers_materials = of_materials;
    input.settings.bit_depth = 8;
    input.settings.outputs.clear();
    Frame drawn = drawing.variant(std::move(input)).submit({.index = frame});
    const PixelView picture = drawn.pixels();
    constexpr uint32_t inverse = 0xB382C9; // of the multiplier that makes a number its colour
    static_assert((inverse * 0x9E3779 & 0xFFFFFF) == 1);
    std::vector<uint32_t> indices;
    indices.reserve(picture.size.area());
    for (int y = 0; y < picture.size.height; ++y)
        for (const Rgba8 color : std::span(picture.row(y), picture.size.width))
            indices.push_back((std::bit_cast<uint32_t>(color) * inverse & 0xFFFFFF) - 1);
    return indices;
}

Explanation::Object object_named(const Scene& scene, Id<Node> node, Id<Material> material) {
    Id<Node> named = node;
    while (named && scene.nodes[named].name.empty()) named = scene.nodes[named].parent;
    const std::string& name = scene.materials[material].name;
    return {named ? scene.nodes[named].name : format_text("node {}", node.index),
            name.empty() ? format_text("material {}", material.index) : name};
}

} // namespace

std::optional<Image> find_objects(const Drawing& drawing, int frame, const Image& heat_map, Explanation& explanation) {
    const Scene& scene = *drawing.input().scene;
    const auto is_drawn = [](const Node& node) { return !node.parts.empty() && !node.pass; };
    if (std::none_of(scene.nodes.begin(), scene.nodes.end(), is_drawn)) return std::nullopt;
    const bool has_several_parts =
        std::any_of(scene.nodes.begin(), scene.nodes.end(), [](const Node& node) { return node.parts.size() > 1; });
    const std::vector<uint32_t> nodes = draw_indices(drawing, frame, false);
    const std::vector<uint32_t> materials =
        has_several_parts ? draw_indices(drawing, frame, true) : std::vector<uint32_t>();

    std::vector<Explanation::Object>& objects = explanation.object_ids;
    std::map<std::pair<Id<Node>, Id<Material>>, size_t> numbers;
    Image ids(heat_map.size, {0, 0, 0, 255});
    for (size_t pixel = 0; pixel < nodes.size(); ++pixel) {
        const Id<Node> node{nodes[pixel]};
        if (!node) continue;
        const Id<Material> material =
            has_several_parts ? Id<Material>{materials[pixel]} : scene.nodes[node].parts.at(0).material;
        const auto [entry, is_new] = numbers.try_emplace({node, material}, objects.size() + 1);
        if (is_new) objects.push_back(object_named(scene, node, material));
        const size_t number = entry->second;
        if (is_wrong_color(heat_map.pixels[pixel])) ++objects[number - 1].pixels;
        ids.pixels[pixel] = {static_cast<uint8_t>(number), static_cast<uint8_t>(number >> 8),
                             static_cast<uint8_t>(number >> 16), 255};
    }
    if (objects.empty()) return std::nullopt;

    // Copies of an object have one name, and count together.
    std::map<std::pair<std::string, std::string>, size_t> counts;
    for (const auto& [node, material, pixels] : objects)
        if (pixels > 0) counts[{node, material}] += pixels;
    explanation.objects.reserve(counts.size());
    for (const auto& [names, pixels] : counts) explanation.objects.push_back({names.first, names.second, pixels});
    std::ranges::stable_sort(explanation.objects, std::greater(), &Explanation::Object::pixels);
    return ids;
}

} // namespace frameproof
