#pragma once

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/image/color.h"
#include "renderer/load/models/model.h"
#include "renderer/scene/draw_list.h"
#include "renderer/scene/mesh.h"
#include "renderer/testing/testing.h"

#include <algorithm>
#include <cmath>

namespace frameproof {

// The quarters of the picture that the cases are textured with: top left, top right, bottom left, bottom right.
inline constexpr Rgba8 case_red{230, 20, 20, 255};
inline constexpr Rgba8 case_green{20, 200, 20, 255};
inline constexpr Rgba8 case_blue{20, 20, 230, 255};
inline constexpr Rgba8 case_yellow{240, 220, 0, 255};
inline constexpr Rgba8 default_grey{188, 188, 188, 255};

inline Path model_case_path(std::string_view name) {
    return source_path("renderer/testing/cases/models") / name;
}

/// As --lenient loads it, with the warnings.
inline std::pair<Scene, std::string> parse_leniently(std::string_view bytes, const Path& path) {
    const CapturedWarnings warnings;
    const DiagnosticLog log(Policy().allow(DiagnosticKind::guess));
    Scene scene = parse_model(bytes, path, {}, {.lenient = true});
    return {std::move(scene), warnings.text};
}

struct PosedTriangle {
    std::array<glm::dvec3, 3> corners;
    std::array<uint32_t, 3> vertices;
    Part part;
};

/// What the draw list holds at that time, in the world.
inline std::vector<PosedTriangle> posed_triangles(const Scene& scene, std::optional<double> time = {}) {
    Settings settings;
    settings.time = time;
    const DrawList draws(scene, settings);
    std::vector<PosedTriangle> triangles;
    for (const Batch& batch : draws.batches()) {
        const Mesh& mesh = scene.meshes[batch.part.mesh];
        const Vertices& shape = batch.shape ? draws.shapes()[batch.shape] : mesh.vertices;
        for (const Instance& instance : std::span(draws.instances()).subspan(batch.first, batch.count)) {
            for (size_t at = 0;
                 mesh.topology == Topology::triangles && !instance.is_hidden() && at < corner_count(mesh); ++at) {
                if (at % 3 == 0) triangles.push_back({.part = batch.part});
                const uint32_t vertex = triangles.back().vertices[at % 3] = vertex_of_corner(mesh, at);
                triangles.back().corners[at % 3] =
                    glm::dvec3(instance.matrix() * glm::dvec4(shape.positions[vertex], 1)) + draws.origin();
            }
        }
    }
    return triangles;
}

inline testing::AssertionResult spans(const Scene& scene, std::optional<double> time, const glm::dvec3& least,
                                      const glm::dvec3& most, double tolerance = 1e-4) {
    Bounds box;
    for (const PosedTriangle& triangle : posed_triangles(scene, time))
        for (const glm::dvec3& corner : triangle.corners) box.add(corner);
    if (glm::distance(box.least, least) + glm::distance(box.most, most) < tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << format_text("it spans {},{},{} to {},{},{}", box.least.x, box.least.y,
                                                      box.least.z, box.most.x, box.most.y, box.most.z);
}

/// The base colour at a point of the surface: the material's, times its nearest texel and the vertex colours. It is
/// clear black where there is no surface.
inline Rgba8 color_at(const Scene& scene, const glm::dvec3& point) {
    for (const auto& [corners, vertices, part] : posed_triangles(scene)) {
        const glm::dvec3 normal = glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
        const glm::vec3 local =
            glm::inverse(glm::dmat3(corners[1] - corners[0], corners[2] - corners[0], normal)) * (point - corners[0]);
        const glm::vec3 weights{1 - local.x - local.y, local.x, local.y};
        if (std::abs(local.z) > 1e-4 || std::min({weights.x, weights.y, weights.z}) < -1e-6) continue;
        const auto mixed = [&, &at = vertices](const auto& values) {
            return values.at(at[0]) * weights.x + values.at(at[1]) * weights.y + values.at(at[2]) * weights.z;
        };
        const Vertices& mesh = scene.meshes[part.mesh].vertices;
        const Material& material = scene.materials[part.material];
        glm::vec4 color = material.base_color * (mesh.colors.empty() ? glm::vec4(1) : mixed(mesh.colors));
        if (const auto map = material.maps.find(Map::base_color); map != material.maps.end()) {
            const Image& image = scene.images[scene.textures[map->second.texture].image];
            const glm::vec2 uv =
                glm::fract(map->second.transform.matrix(0) * glm::vec3(mixed(mesh.uvs[map->second.uv_set]), 1));
            const Rgba8 texel =
                image.at(static_cast<int>(uv.x * image.size.width), static_cast<int>(uv.y * image.size.height));
            color *= glm::vec4(from_srgb8(texel.r), from_srgb8(texel.g), from_srgb8(texel.b), 1);
        }
        return {to_srgb8(color.r), to_srgb8(color.g), to_srgb8(color.b),
                static_cast<uint8_t>(std::lround(255 * color.a))};
    }
    return {};
}

/// Whether the face of the unit cube at z = 1 shows the four colours upright.
inline testing::AssertionResult has_four_colors(const Scene& scene) {
    const std::array found{color_at(scene, {0.2, 0.8, 1}), color_at(scene, {0.8, 0.8, 1}),
                           color_at(scene, {0.2, 0.2, 1}), color_at(scene, {0.8, 0.2, 1})};
    if (found == std::array{case_red, case_green, case_blue, case_yellow}) return testing::AssertionSuccess();
    return testing::AssertionFailure() << testing::PrintToString(found);
}

} // namespace frameproof
