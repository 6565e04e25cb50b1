#include "renderer/scene/shapes.h"

#include "renderer/scene/patterns.h"

#include <cmath>
#include <functional>
#include <numbers>

namespace frameproof {
namespace {

constexpr double half_turn = std::numbers::pi;

struct SurfacePoint {
    glm::dvec3 position;
    glm::dvec3 normal;
    glm::dvec2 uv;
};

/// Appends a grid of quads. Seen from the front, columns run to the right and rows run down.
void add_patch(Mesh& mesh, glm::ivec2 segments, const std::function<SurfacePoint(glm::ivec2)>& point_at) {
    Vertices& vertices = mesh.vertices;
    const auto first = static_cast<uint32_t>(vertices.positions.size());
    for (int row = 0; row <= segments.y; ++row)
        for (int column = 0; column <= segments.x; ++column) {
            const SurfacePoint point = point_at({column, row});
            vertices.positions.emplace_back(point.position);
            vertices.normals.emplace_back(point.normal);
            vertices.uvs[0].emplace_back(point.uv);
        }

    const auto add_triangle = [&](uint32_t a, uint32_t b, uint32_t c) {
        const std::vector<glm::vec3>& at = vertices.positions;
        // At a pole, two corners are the same point.
        if (at[a] != at[b] && at[b] != at[c] && at[c] != at[a]) mesh.indices.insert(mesh.indices.end(), {a, b, c});
    };
    const auto stride = static_cast<uint32_t>(segments.x + 1);
    for (int row = 0; row < segments.y; ++row)
        for (int column = 0; column < segments.x; ++column) {
            const uint32_t corner = first + row * stride + column;
            add_triangle(corner, corner + stride, corner + stride + 1);
            add_triangle(corner, corner + stride + 1, corner + 1);
        }
}

void add_rectangle(Mesh& mesh, glm::dvec3 centre, glm::dvec3 across, glm::dvec3 down, glm::ivec2 segments) {
    const glm::dvec3 normal = glm::normalize(glm::cross(down, across));
    add_patch(mesh, segments, [&](glm::ivec2 at) {
        const glm::dvec2 uv = glm::dvec2(at) / glm::dvec2(segments);
        return SurfacePoint{centre + (uv.x - 0.5) * across + (uv.y - 0.5) * down, normal, uv};
    });
}

/// The sine and cosine of a fraction of a turn. Whole quarters are exact, so that poles and seams close.
glm::dvec2 sin_cos(double turns) {
    const glm::dvec2 result(std::sin(2 * half_turn * turns), std::cos(2 * half_turn * turns));
    return 4 * turns == std::round(4 * turns) ? glm::round(result) : result;
}

/// A point of an outline, as distance from the Y axis and height.
struct OutlinePoint {
    glm::dvec2 position;
    glm::dvec2 normal;
};

/// Turns an outline, given from the top (0) to the bottom (1), about +Y. The seam is at -Z.
void add_revolved(Mesh& mesh, glm::ivec2 segments, const std::function<OutlinePoint(double)>& outline) {
    add_patch(mesh, segments, [&](glm::ivec2 at) {
        const glm::dvec2 uv = glm::dvec2(at) / glm::dvec2(segments);
        const glm::dvec2 heading = sin_cos(uv.x - 0.5);
        const auto turned = [&](glm::dvec2 flat) { return glm::dvec3(flat.x * heading.x, flat.y, flat.x * heading.y); };
        const OutlinePoint point = outline(uv.y);
        return SurfacePoint{turned(point.position), turned(point.normal), uv};
    });
}

void add_cone(Mesh& mesh, glm::ivec2 segments, glm::dvec2 top, glm::dvec2 bottom) {
    const glm::dvec2 normal = glm::normalize(glm::dvec2(top.y - bottom.y, bottom.x - top.x));
    add_revolved(mesh, segments, [&](double down) { return OutlinePoint{glm::mix(top, bottom, down), normal}; });
}

/// A disc at a cylinder's end, with the texture laid flat on it. `facing_y` is 1 or -1.
void add_cap(Mesh& mesh, int slices, glm::dvec2 rim, double facing_y) {
    const size_t first = mesh.vertices.positions.size();
    const glm::dvec2 centre(0, rim.y);
    add_cone(mesh, {slices, 1}, facing_y > 0 ? centre : rim, facing_y > 0 ? rim : centre);
    for (size_t i = first; i < mesh.vertices.positions.size(); ++i) {
        const glm::dvec3 position = mesh.vertices.positions[i];
        mesh.vertices.uvs[0][i] = 0.5 + glm::dvec2(position.x, position.z * facing_y) / (2 * rim.x);
    }
}

Mesh make_sphere_top(double radius, glm::ivec2 segments, double turns) {
    Mesh mesh;
    add_revolved(mesh, segments, [&](double down) {
        const glm::dvec2 normal = sin_cos(down * turns);
        return OutlinePoint{radius * normal, normal};
    });
    return mesh;
}

} // namespace

Mesh make_plane(glm::dvec2 size, glm::ivec2 segments) {
    Mesh mesh;
    add_rectangle(mesh, {0, 0, 0}, {size.x, 0, 0}, {0, 0, size.y}, segments);
    return mesh;
}

Mesh make_box(glm::dvec3 size) {
    Mesh mesh;
    const auto add_face = [&](glm::dvec3 across, glm::dvec3 down) {
        add_rectangle(mesh, glm::cross(down, across) * size / 2.0, across * size, down * size, {1, 1});
    };
    for (const double side : {1.0, -1.0}) {
        add_face({side, 0, 0}, {0, -1, 0});
        add_face({0, 0, side}, {0, -1, 0});
        add_face({1, 0, 0}, {0, 0, side});
    }
    return mesh;
}

Mesh make_sphere(double radius, glm::ivec2 segments) {
    return make_sphere_top(radius, segments, 0.5);
}

Mesh make_hemisphere(double radius, glm::ivec2 segments) {
    return make_sphere_top(radius, segments, 0.25);
}

Mesh make_dome(double radius, glm::ivec2 segments) {
    Mesh mesh = make_hemisphere(radius, segments);
    const size_t first = mesh.vertices.positions.size();
    add_cone(mesh, {segments.x, 1}, {radius, 0}, {0, -radius / 10});
    for (size_t i = first; i < mesh.vertices.positions.size(); ++i) mesh.vertices.uvs[0][i].y = 1;
    flip_faces(mesh);
    return mesh;
}

Mesh make_cylinder(double bottom_radius, double top_radius, double height, glm::ivec2 segments, bool capped) {
    Mesh mesh;
    const glm::dvec2 top(top_radius, height / 2);
    const glm::dvec2 bottom(bottom_radius, -height / 2);
    add_cone(mesh, segments, top, bottom);
    if (capped && top_radius > 0) add_cap(mesh, segments.x, top, 1);
    if (capped && bottom_radius > 0) add_cap(mesh, segments.x, bottom, -1);
    return mesh;
}

Mesh make_torus(double radius, double tube_radius, glm::ivec2 segments) {
    Mesh mesh;
    add_revolved(mesh, segments, [&](double down) {
        const glm::dvec2 normal = sin_cos(down - 0.25);
        return OutlinePoint{glm::dvec2(radius, 0) + tube_radius * normal, normal};
    });
    return mesh;
}

void flip_faces(Mesh& mesh) {
    for (glm::vec3& normal : mesh.vertices.normals) normal = -normal;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
}

double Hills::height_at(glm::dvec2 place) const {
    const double rolling = height * Noise{seed, octaves}.at(place / wavelength);
    if (basin_radius <= 0) return rolling;
    return glm::mix(-basin_depth, rolling, glm::smoothstep(0.0, basin_radius, glm::length(place)));
}

Mesh make_hills(glm::dvec2 size, glm::ivec2 segments, const Hills& hills) {
    Mesh mesh = make_plane(size, segments);
    std::vector<glm::vec3>& positions = mesh.vertices.positions;
    for (glm::vec3& position : positions) position.y = static_cast<float>(hills.height_at({position.x, position.z}));

    const auto at = [&](int x, int z) {
        const glm::ivec2 inside = glm::clamp({x, z}, glm::ivec2(0), segments);
        return positions[inside.y * (segments.x + 1) + inside.x];
    };
    for (int z = 0; z <= segments.y; ++z)
        for (int x = 0; x <= segments.x; ++x)
            mesh.vertices.normals[z * (segments.x + 1) + x] =
                normalize_or(glm::cross(at(x, z + 1) - at(x, z - 1), at(x + 1, z) - at(x - 1, z)), {0, 1, 0});
    return mesh;
}

} // namespace frameproof
