#include "renderer/load/models/gltf/topology.h"

#include <algorithm>

namespace frameproof::gltf {
namespace {

std::vector<uint32_t> compact_by_sorting(std::span<uint32_t> indices) {
    std::vector<uint32_t> used(indices.begin(), indices.end());
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (uint32_t& index : indices) index = static_cast<uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
    return used;
}

} // namespace

Topology topology_of(Mode mode) {
    if (mode == Mode::points) return Topology::points;
    return mode < Mode::triangles ? Topology::lines : Topology::triangles;
}

bool is_list(Mode mode) {
    return mode == Mode::points || mode == Mode::lines || mode == Mode::triangles;
}

size_t list_length(Mode mode, size_t count) {
    switch (mode) {
    case Mode::points: return count;
    case Mode::lines: return count - count % 2;
    case Mode::line_loop: return count < 2 ? 0 : 2 * count;
    case Mode::line_strip: return count < 2 ? 0 : 2 * (count - 1);
    case Mode::triangles: return count - count % 3;
    default: return count < 3 ? 0 : 3 * (count - 2);
    }
}

std::vector<uint32_t> to_list(Mode mode, std::span<const uint32_t> indices) {
    const size_t length = list_length(mode, indices.size());
    std::vector<uint32_t> list;
    list.reserve(length);
    for (size_t i = 0; list.size() < length; ++i) {
        if (mode == Mode::triangle_strip)
            list.insert(list.end(), {indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]});
        else if (mode == Mode::triangle_fan)
            list.insert(list.end(), {indices[i + 1], indices[i + 2], indices[0]});
        else
            list.insert(list.end(), {indices[i], indices[(i + 1) % indices.size()]});
    }
    return list;
}

std::vector<uint32_t> compact_indices(std::span<uint32_t> indices) {
    const auto [first, last] = std::ranges::minmax(indices);
    constexpr size_t most_scatter = 16; // beyond it, sorting costs less than a table over the range
    if ((last - first) / most_scatter > indices.size()) return compact_by_sorting(indices);
    std::vector<uint32_t> renumbered(size_t{last} - first + 1, 0);
    for (const uint32_t index : indices) renumbered[index - first] = 1;
    std::vector<uint32_t> used;
    for (uint32_t offset = 0; offset < renumbered.size(); ++offset) {
        if (renumbered[offset] == 0) continue;
        renumbered[offset] = static_cast<uint32_t>(used.size());
        used.push_back(first + offset);
    }
    for (uint32_t& index : indices) index = renumbered[index - first];
    return used;
}

} // namespace frameproof::gltf
