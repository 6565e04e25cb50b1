#include "renderer/scene/viewpoint.h"

#include "renderer/scene/scene.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

/// The planes of the view volume, facing inwards (Gribb and Hartmann).
std::array<glm::dvec4, 6> clip_planes(const Viewpoint& viewpoint) {
    const glm::dmat4 rows = transpose(viewpoint.projection() * viewpoint.view());
    return {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1], rows[2], rows[3] - rows[2]};
}

bool is_behind(const Bounds& box, const glm::dvec4& plane) {
    const glm::dvec3 normal(plane);
    const glm::dvec3 farthest = max(normal * box.least, normal * box.most);
    return farthest.x + farthest.y + farthest.z + plane.w < 0;
}

/// The part of the picture around some points of clip space.
class Coverage {
public:
    void add(const glm::dvec4& point) {
        is_clipped_ |= point.z <= 0; // before the near plane
        shown_.add(glm::dvec3(point.x / point.w, -point.y / point.w, 0));
    }

    [[nodiscard]] glm::ivec4 pixels(Size size) const {
        const glm::dvec2 sides(size.width, size.height);
        if (is_clipped_ || shown_.empty()) return {0, 0, sides};
        constexpr double margin = 8; // for the width of lines and points, and for the GPU's rounding
        const auto to_pixel = [&](const glm::dvec2& at, double offset) {
            return clamp((at + 1.0) / 2.0 * sides + offset, glm::dvec2(0), sides);
        };
        return {to_pixel(shown_.least, -margin), to_pixel(shown_.most, margin)};
    }

private:
    Bounds shown_;
    bool is_clipped_ = false;
};

} // namespace

glm::dmat4 Viewpoint::view() const {
    return glm::affineInverse(placement);
}

glm::dmat4 Viewpoint::projection() const {
    if (orthographic)
        return glm::orthoRH_ZO(-half_extent.x, half_extent.x, -half_extent.y, half_extent.y, near_plane, far_plane);
    const glm::dvec2 half = half_extent * near_plane;
    return glm::frustumRH_ZO(-half.x, half.x, -half.y, half.y, near_plane, far_plane);
}

glm::dmat4 Viewpoint::depth_projection() const {
    glm::dmat4 matrix = projection();
    for (int column = 0; reversed_z && column < 4; ++column) matrix[column].z = matrix[column].w - matrix[column].z;
    return matrix;
}

void Viewpoint::fit_depth(const Bounds& bounds) {
    if (bounds.empty()) return;
    const double middle = dot(bounds.centre() - eye(), forward());
    const double reach = dot(bounds.most - bounds.least, abs(forward())) / 2;
    const double margin = 0.02 * (std::abs(middle) + bounds.radius());
    if (middle + reach <= 0 || margin == 0) return;
    // A float depth buffer can tell surfaces apart over about this ratio of distances.
    constexpr double nearest_share = 1e-4;
    far_plane = middle + reach + margin;
    near_plane = std::max(middle - reach - margin, orthographic ? 0 : far_plane * nearest_share);
}

glm::dmat4 rigid_placement(const glm::dmat4& matrix) {
    const auto axis = [&](int index) {
        const glm::dvec3 along(matrix[index]);
        return length(along) > 0 ? normalize(along) : glm::dvec3(glm::dmat4(1)[index]);
    };
    return facing(matrix[3], -axis(2), axis(1));
}

std::vector<const Batch*> visible_batches(const DrawList& list, const Viewpoint& viewpoint) {
    const auto planes = clip_planes(viewpoint);
    std::vector<const Batch*> visible;
    visible.reserve(list.batches().size());
    for (const Batch& batch : list.batches())
        if (std::none_of(planes.begin(), planes.end(),
                         [&](const auto& plane) { return is_behind(batch.bounds, plane); }) ||
            list.scene().materials[batch.part.material].shaders)
            visible.push_back(&batch);

    std::erase_if(visible, [](const Batch* batch) { return batch->hidden; });

    const glm::dvec3 forward = viewpoint.forward();
    for (auto run = visible.begin(); run != visible.end();) {
        const auto end = std::find_if(run, visible.end(), [first = *run](const Batch* batch) {
            return batch->layer != first->layer || batch->kind != first->kind;
        });
        if ((*run)->kind == DrawClass::sorted)
            std::stable_sort(run, end, [&](const Batch* a, const Batch* b) {
                return dot(a->bounds.centre(), forward) > dot(b->bounds.centre(), forward);
            });
        run = end;
    }
    return visible;
}

glm::ivec4 pixels_covered(const Bounds& box, const Viewpoint& viewpoint, Size size) {
    const glm::dmat4 to_clip = viewpoint.projection() * viewpoint.view();
    Coverage coverage;
    for (int index = 0; index < 8 && !box.empty(); ++index) coverage.add(to_clip * glm::dvec4(box.corner(index), 1));
    return coverage.pixels(size);
}

glm::ivec4 pixels_covered(const DrawList& list, const Viewpoint& viewpoint, Size size) {
    const auto positions_of = [&](const Batch& batch) -> const std::vector<glm::vec3>& {
        return (batch.shape ? list.shapes()[batch.shape] : list.scene().meshes[batch.part.mesh].vertices).positions;
    };
    constexpr size_t most_vertices = 100'000;
    size_t vertices = 0;
    for (const Batch& batch : list.batches()) vertices += batch.count * positions_of(batch).size();
    if (vertices > most_vertices) return pixels_covered(list.bounds(), viewpoint, size);
    const glm::dmat4 to_clip = viewpoint.projection() * viewpoint.view();
    Coverage coverage;
    for (const Batch& batch : list.batches())
        for (const Instance& instance : std::span(list.instances()).subspan(batch.first, batch.count)) {
            const glm::dmat4 matrix = to_clip * instance.matrix();
            for (const glm::vec3& position : positions_of(batch)) coverage.add(matrix * glm::dvec4(position, 1));
        }
    return coverage.pixels(size);
}

} // namespace frameproof
