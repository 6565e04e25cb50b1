#include "renderer/load/models/common/mesh_repair.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/load/models/common/sub_mesh.h"
#include "renderer/scene/mesh_tools.h"

#include <algorithm>
#include <cmath>

namespace frameproof {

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
