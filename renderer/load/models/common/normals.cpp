#include "renderer/load/models/common/normals.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/load/models/common/non_finite.h"
#include "renderer/scene/mesh_tools.h"

#include <algorithm>
#include <cmath>

namespace frameproof {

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
