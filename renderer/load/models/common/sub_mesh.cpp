#include "renderer/load/models/common/sub_mesh.h"

#include <algorithm>
#include <utility>

namespace frameproof {
namespace {

std::vector<uint32_t> compact_by_sorting(std::span<uint32_t> indices) {
    std::vector<uint32_t> used(indices.begin(), indices.end());
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (uint32_t& index : indices) index = static_cast<uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
    return used;
}

template <class T>
std::vector<T> gathered(const std::vector<T>& values, std::span<const uint32_t> places) {
    std::vector<T> kept;
    if (values.empty()) return kept;
    kept.reserve(places.size());
    for (const uint32_t place : places) kept.push_back(values[place]);
    return kept;
}

Vertices gathered(const Vertices& all, std::span<const uint32_t> places) {
    return {gathered(all.positions, places),
            gathered(all.normals, places),
            gathered(all.tangents, places),
            {gathered(all.uvs[0], places), gathered(all.uvs[1], places)},
            gathered(all.colors, places)};
}

} // namespace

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

Mesh sub_mesh(const Mesh& mesh, std::vector<uint32_t> indices) {
    if (indices.empty()) return {};
    const std::vector<uint32_t> used = compact_indices(indices);
    Mesh part{mesh.topology, gathered(mesh.vertices, used), std::move(indices)};
    for (const auto& set : mesh.influences) part.influences.push_back(gathered(set, used));
    for (const Vertices& target : mesh.morph_targets) part.morph_targets.push_back(gathered(target, used));
    return part;
}

} // namespace frameproof
