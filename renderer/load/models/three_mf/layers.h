#pragma once

#include "renderer/load/models/three_mf/model_part.h"

namespace frameproof::three_mf {

/// One layer of a <multiproperties>, on one triangle.
struct Layer {
    bool is_material = false;
    bool multiplies = false;
    std::array<glm::vec4, 3> colors{}; // linear
    std::optional<Texture> texture;    // in place of the colours
    std::array<glm::vec2, 3> uvs{};
};

using Layers = std::vector<Layer>;

/// The linear colour that the layers show at a point with these barycentric weights. Their images must be decoded.
glm::vec3 blend_layers(const Layers& layers, const glm::vec3& weights, const Scene& scene);

/// Each layer has coordinates of its own, so no material can blend them. This image has a cell for each triangle, in
/// which they are blended already.
struct Atlas {
    Image image;
    std::vector<glm::vec2> uvs; // of each corner
};

Atlas bake_atlas(size_t triangles, const std::function<Layers(size_t)>& layers_of, PlainModel& model);

} // namespace frameproof::three_mf
