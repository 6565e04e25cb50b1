#include "renderer/testing/built_scenes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace frameproof {

Mesh test_square() {
    Mesh mesh;
    mesh.vertices.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    mesh.vertices.normals.assign(4, {0, 0, 1});
    mesh.vertices.uvs[0] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    mesh.indices = {0, 1, 2, 0, 2, 3};
    return mesh;
}

Material unlit_material(const glm::vec4& color) {
    return {.shading = Shading::unlit, .base_color = color};
}

Id<Node> add_object(Scene& scene, Mesh mesh, Material material, const Transform& transform) {
    const Part part{scene.meshes.add(std::move(mesh)), scene.materials.add(std::move(material))};
    return scene.nodes.add({.transform = transform, .parts = {part}});
}

Scene square_scene(Material material) {
    Scene scene;
    add_object(scene, test_square(), std::move(material));
    return scene;
}

TextureUse add_flat_texture(Scene& scene, Rgba8 texel) {
    return {scene.textures.add({.image = scene.images.add(Image({1, 1}, texel)), .srgb = false})};
}

void add_sun(Scene& scene, const glm::dvec3& direction, float strength) {
    scene.nodes.add({.matrix = facing({}, direction), .light = scene.lights.add({.color = glm::vec3(strength)})});
}

Input input_of(Scene scene, const Options& options) {
    scene.file = "built.scene";
    return {std::make_shared<Scene>(std::move(scene)), options.settings()};
}

std::string write_environment(const TempFolder& folder, const std::function<glm::vec3(const glm::vec3&)>& light_from) {
    constexpr int rows = 64;
    std::string bytes = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 64 +X 128\n";
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < 2 * rows; ++x) {
            const double polar = (y + 0.5) * std::numbers::pi / rows;
            const double azimuth = (x + 0.5 - rows) * std::numbers::pi / rows;
            const glm::vec3 light = light_from(
                glm::dvec3(std::sin(polar) * std::cos(azimuth), std::cos(polar), std::sin(polar) * std::sin(azimuth)));
            int exponent = 0;
            std::frexp(std::max({light.r, light.g, light.b}), &exponent);
            for (int channel = 0; channel < 3; ++channel)
                bytes += static_cast<char>(std::min(255L, std::lround(std::ldexp(light[channel], 8 - exponent))));
            bytes += static_cast<char>(exponent + 128);
        }
    }
    return to_utf8(folder.write("light.hdr", bytes));
}

} // namespace frameproof
