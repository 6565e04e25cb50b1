#pragma once

#include "renderer/scene/input.h"
#include "renderer/scene/scene.h"
#include "renderer/testing/testing.h"

/// Scenes made in code, for tests that should not depend on a loader.
namespace frameproof {

/// From -1 to 1 in the XY plane, facing +Z, with normals and texture coordinates.
Mesh test_square();

Material unlit_material(const glm::vec4& color);

Id<Node> add_object(Scene& scene, Mesh mesh, Material material, const Transform& transform = {});
/// A square with that material.
Scene square_scene(Material material);
/// A texture of one texel, in linear values.
TextureUse add_flat_texture(Scene& scene, Rgba8 texel);
/// A directional light that shines along `direction`.
void add_sun(Scene& scene, const glm::dvec3& direction, float strength);

Input input_of(Scene scene, const Options& options);

/// Writes a Radiance .hdr file whose light from each direction is given, and returns its path as an option's value.
std::string write_environment(const TempFolder& folder, const std::function<glm::vec3(const glm::vec3&)>& light_from);

} // namespace frameproof
