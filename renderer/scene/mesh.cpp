#include "renderer/scene/mesh.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string_view>

namespace frameproof {
namespace {

/// The vertex at a corner, or `step` corners further round its triangle.
uint32_t corner_vertex(const Mesh& mesh, size_t corner, size_t step = 0) {
    return vertex_of_corner(mesh, corner - corner % 3 + (corner + step) % 3);
}

/// The two edges that leave a corner.
template <class Wide, class Value>
std::array<Wide, 2> corner_edges(const Mesh& mesh, const std::vector<Value>& values, size_t corner) {
    const Wide origin(values[corner_vertex(mesh, corner)]);
    return {Wide(values[corner_vertex(mesh, corner, 1)]) - origin,
            Wide(values[corner_vertex(mesh, corner, 2)]) - origin};
}

glm::dvec3 unit_or_zero(const glm::dvec3& vector) {
    const double length = glm::length(vector);
    return length > 0 ? vector / length : glm::dvec3(0);
}

double angle_between(const glm::dvec3& first, const glm::dvec3& second) {
    return std::atan2(glm::length(glm::cross(first, second)), glm::dot(first, second));
}

glm::dvec3 onto_plane(const glm::dvec3& vector, const glm::dvec3& normal) {
    return vector - normal * glm::dot(vector, normal);
}

/// For each vertex, the first that has the same position, normal and texture coordinates.
std::vector<uint32_t> weld_equal_vertices(const Vertices& vertices, const std::vector<glm::vec2>& uvs) {
    const auto key_of = [&](uint32_t vertex) {
        // Adding zero turns -0 into 0, so that equal keys hash alike.
        const glm::vec3 position = vertices.positions[vertex] + 0.0F;
        const glm::vec3 normal = vertices.normals[vertex] + 0.0F;
        const glm::vec2 uv = uvs[vertex] + 0.0F;
        return std::array{position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y};
    };
    constexpr uint32_t vacant = UINT32_MAX;
    std::vector<uint32_t> slots(std::bit_ceil(2 * uvs.size()), vacant);
    std::vector<uint32_t> first(uvs.size());
    for (uint32_t vertex = 0; vertex < first.size(); ++vertex) {
        const auto key = key_of(vertex);
        size_t slot = std::hash<std::string_view>{}({reinterpret_cast<const char*>(key.data()), sizeof key});
        while (slots[slot &= slots.size() - 1] != vacant && key_of(slots[slot]) != key) ++slot;
        if (slots[slot] == vacant) slots[slot] = vertex;
        first[vertex] = slots[slot];
    }
    return first;
}

struct CornerTangent {
    glm::vec3 weighted{0};
    int8_t handedness = 0; // 0 when the triangle has no area, in space or in the image
};

CornerTangent corner_tangent(const Mesh& mesh, const std::vector<glm::vec2>& uvs, size_t corner) {
    const auto edge = corner_edges<glm::dvec3>(mesh, mesh.vertices.positions, corner);
    const auto step = corner_edges<glm::dvec2>(mesh, uvs, corner);
    const glm::dvec3 normal = unit_or_zero(mesh.vertices.normals[corner_vertex(mesh, corner)]);
    const double image_area = step[0].x * step[1].y - step[1].x * step[0].y;
    const double area = glm::dot(glm::cross(edge[0], edge[1]), normal);
    if (image_area == 0 || area == 0) return {};
    const glm::dvec3 along_u = (edge[0] * step[1].y - edge[1] * step[0].y) * std::copysign(1.0, image_area);
    const double angle = angle_between(onto_plane(edge[0], normal), onto_plane(edge[1], normal));
    // V runs down the image, so an unmirrored face has areas of opposite signs.
    return {unit_or_zero(onto_plane(along_u, normal)) * angle,
            static_cast<int8_t>((area > 0) == (image_area < 0) ? 1 : -1)};
}

uint32_t duplicate_vertex(Mesh& mesh, uint32_t vertex) {
    const auto extend = [&](auto&... arrays) { ((arrays.empty() ? void() : arrays.push_back(arrays[vertex])), ...); };
    const auto extend_all = [&](Vertices& all) {
        extend(all.positions, all.normals, all.tangents, all.uvs[0], all.uvs[1], all.colors);
    };
    extend_all(mesh.vertices);
    for (Vertices& target : mesh.morph_targets) extend_all(target);
    for (auto& set : mesh.influences) extend(set);
    return static_cast<uint32_t>(mesh.vertices.positions.size() - 1);
}

glm::vec4 orthonormal_tangent(const glm::vec3& sum, const glm::vec3& normal, float handedness) {
    const glm::vec3 axis = std::abs(normal.x) < 0.9F ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0);
    return {normalize_or(sum, normalize_or(onto_plane(axis, unit_or_zero(normal)), axis)), handedness};
}

} // namespace

void generate_smooth_normals(Mesh& mesh) {
    if (mesh.topology != Topology::triangles) return;
    std::vector<glm::vec3> sums(mesh.vertices.positions.size(), glm::vec3(0));
    for (size_t corner = 0; corner < corner_count(mesh); ++corner) {
        const auto [first, second] = corner_edges<glm::dvec3>(mesh, mesh.vertices.positions, corner);
        sums[corner_vertex(mesh, corner)] += unit_or_zero(glm::cross(first, second)) * angle_between(first, second);
    }
    for (glm::vec3& sum : sums) sum = normalize_or(sum, {0, 1, 0});
    mesh.vertices.normals = std::move(sums);
}

// Morten Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008): equal vertices of equal handedness share the
// angle-weighted mean of their faces' directions of rising U, each projected onto the plane of the normal.
void generate_tangents(Mesh& mesh, size_t uv_set) {
    Vertices& vertices = mesh.vertices;
    const std::vector<glm::vec2>& uvs = vertices.uvs.at(uv_set);
    if (mesh.topology != Topology::triangles || vertices.normals.empty() || uvs.empty()) return;

    const std::vector<uint32_t> welded = weld_equal_vertices(vertices, uvs);
    std::vector<std::array<glm::vec3, 2>> sums(welded.size(), {glm::vec3(0), glm::vec3(0)}); // unmirrored, mirrored
    std::vector<int8_t> handedness(corner_count(mesh));
    for (size_t corner = 0; corner < handedness.size(); ++corner) {
        const CornerTangent tangent = corner_tangent(mesh, uvs, corner);
        handedness[corner] = tangent.handedness;
        sums[welded[corner_vertex(mesh, corner)]][tangent.handedness < 0] += tangent.weighted;
    }

    vertices.tangents.assign(welded.size(), glm::vec4(0));
    std::vector<uint32_t> twins(welded.size(), 0);
    for (size_t corner = 0; corner < handedness.size(); ++corner) {
        const uint32_t vertex = corner_vertex(mesh, corner);
        const float sign = handedness[corner];
        if (sign == 0 || vertices.tangents[vertex].w == sign) continue;
        uint32_t owner = vertex;
        if (vertices.tangents[vertex].w != 0) {
            if (twins[vertex] == 0) twins[vertex] = duplicate_vertex(mesh, vertex);
            owner = mesh.indices[corner] = twins[vertex];
        }
        vertices.tangents[owner] = orthonormal_tangent(sums[welded[vertex]][sign < 0], vertices.normals[vertex], sign);
    }
    for (size_t vertex = 0; vertex < welded.size(); ++vertex)
        if (vertices.tangents[vertex].w == 0)
            vertices.tangents[vertex] = orthonormal_tangent(sums[welded[vertex]][0], vertices.normals[vertex], 1);
}

} // namespace frameproof
