#include "renderer/load/models/common/mesh_repair.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/scene/mesh.h"

#include <algorithm>
#include <cmath>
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
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (const uint32_t index : indices) {
        first = std::min(first, index);
        last = std::max(last, index);
    }
    constexpr size_t most_scatter = 16; // beyond it, sorting costs less than a table over the range
    if ((last - first) / most_scatter > indices.size()) return compact_by_sorting(indices);
    std::vector<uint32_t> renumbered(size_t{last} - first + 1, 0);
    for (const uint32_t index : indices) renumbered[index - first] = 1;
    std::vector<uint32_t> used;
    used.reserve(std::min(renumbered.size(), indices.size()));
    for (uint32_t offset = 0; offset < renumbered.size(); ++offset) {
        if (renumbered[offset] == 0) continue;
        renumbered[offset] = static_cast<uint32_t>(used.size());
        used.push_back(first + offset);
    }
    if (used.size() == size_t{last} + 1) return used;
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

bool drop_non_finite_positions(Mesh& mesh, std::string_view where, const ModelOptions& options) {
    const std::vector<glm::vec3>& positions = mesh.vertices.positions;
    const auto missed = std::ranges::count_if(positions, [](const glm::vec3& at) { return !is_finite_vector(at); });
    if (missed == 0) return false;

    const size_t corners = static_cast<size_t>(mesh.topology) + 1;
    std::vector<uint32_t> kept;
    for (size_t first = 0; first < corner_count(mesh); first += corners) {
        bool whole = true;
        for (size_t corner = first; corner < first + corners; ++corner) {
            kept.push_back(vertex_of_corner(mesh, corner));
            whole = whole && is_finite_vector(positions[kept.back()]);
        }
        if (!whole) kept.resize(kept.size() - corners);
    }
    if (mesh.topology != Topology::points && kept.size() < corner_count(mesh))
        options.tolerate(where, "a position is not finite", "leaves out the faces and lines that use it");
    else
        warn(DiagnosticKind::fallback, where,
             format_text("skipping {} of {} points, whose position is not finite", missed, positions.size()));
    mesh = sub_mesh(mesh, std::move(kept));
    return true;
}

void repair_normals(Mesh& mesh, std::string_view where) {
    std::vector<glm::vec3>& normals = mesh.vertices.normals;
    if (zero_non_finite(normals))
        warn(DiagnosticKind::fallback, where, "some normals are not finite; using those of the faces");
    const auto missing = static_cast<size_t>(std::count(normals.begin(), normals.end(), glm::vec3(0)));
    if (missing == normals.size()) {
        normals.clear();
    } else if (missing > 0 && mesh.topology == Topology::triangles) {
        const std::vector<glm::vec3> given = normals;
        generate_smooth_normals(mesh);
        for (size_t i = 0; i < given.size(); ++i) normals[i] = normalize_or(given[i], normals[i]);
    } else {
        for (glm::vec3& normal : normals)
            if (std::abs(glm::dot(normal, normal) - 1) > 1e-3F) normal = normalize_or(normal, {0, 1, 0});
    }
}

} // namespace frameproof
