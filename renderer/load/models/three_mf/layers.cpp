#include "renderer/load/models/three_mf/layers.h"

#include "renderer/image/color.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace frameproof::three_mf {
namespace {

int wrapped_texel(double texel, int size, Wrap wrap) {
    if (wrap != Wrap::repeat && wrap != Wrap::mirror) return static_cast<int>(std::clamp(texel, 0.0, size - 1.0));
    const int period = wrap == Wrap::mirror ? 2 * size : size;
    const auto within = static_cast<int>(std::clamp(texel - period * std::floor(texel / period), 0.0, period - 1.0));
    return within < size ? within : period - 1 - within;
}

glm::vec4 sample(const Image& image, const Sampler& sampler, const glm::dvec2& uv) {
    const glm::dvec2 point = uv * glm::dvec2(image.size.width, image.size.height) - 0.5;
    const glm::dvec2 first = glm::floor(point);
    const glm::vec2 share = sampler.magnify == Filter::nearest ? glm::round(point - first) : point - first;
    const auto texel = [&](int across, int down) {
        const Rgba8 levels = image.at(wrapped_texel(first.x + across, image.size.width, sampler.wrap_u),
                                      wrapped_texel(first.y + down, image.size.height, sampler.wrap_v));
        return glm::vec4(from_srgb8(levels.r), from_srgb8(levels.g), from_srgb8(levels.b), levels.a / 255.0F);
    };
    glm::vec4 color =
        glm::mix(glm::mix(texel(0, 0), texel(1, 0), share.x), glm::mix(texel(0, 1), texel(1, 1), share.x), share.y);
    const auto is_beyond = [](Wrap wrap, double at) { return wrap == Wrap::border && (at < 0 || at > 1); };
    if (is_beyond(sampler.wrap_u, uv.x) || is_beyond(sampler.wrap_v, uv.y)) color.a = 0;
    return color;
}

glm::vec4 color_at(const Layer& layer, const glm::vec3& weights, const Scene& scene) {
    if (!layer.texture) return weights.x * layer.colors[0] + weights.y * layer.colors[1] + weights.z * layer.colors[2];
    glm::dvec2 uv(0);
    for (int corner = 0; corner < 3; ++corner) uv += glm::dvec2(layer.uvs[corner]) * double{weights[corner]};
    return sample(scene.images[layer.texture->image], layer.texture->sampler, uv);
}

/// A power of two, so that mip levels keep the cells apart: enough for the texels under the largest triangle, while
/// the atlas stays in proportion to the largest image.
int cell_side(size_t triangles, const std::function<Layers(size_t)>& layers_of, const Scene& scene) {
    double longest_edge = 0;
    size_t most_texels = size_t{2048} * 2048;
    for (size_t triangle = 0; triangle < triangles; ++triangle) {
        for (const Layer& layer : layers_of(triangle)) {
            if (!layer.texture) continue;
            const Size size = scene.images[layer.texture->image].size;
            most_texels = std::max(most_texels, 4 * size.area());
            for (size_t corner = 0; corner < 3; ++corner) {
                const glm::dvec2 edge = glm::dvec2(layer.uvs[corner]) - glm::dvec2(layer.uvs[(corner + 1) % 3]);
                longest_edge = std::max(longest_edge, glm::length(edge * glm::dvec2(size.width, size.height)));
            }
        }
    }
    constexpr size_t least_side = 4;
    size_t side = std::bit_ceil(static_cast<size_t>(std::clamp(longest_edge, 64.0, 2048.0)));
    while (side > least_side && triangles * side * side > std::min(most_texels, limits::image_pixels / 2)) side /= 2;
    return static_cast<int>(side);
}

} // namespace

// Chapter 5 of the Materials extension. A material takes no part in the blending, and shows through its result.
glm::vec3 blend_layers(const Layers& layers, const glm::vec3& weights, const Scene& scene) {
    const glm::vec3 bottom = color_at(layers[0], weights, scene);
    const bool on_material = layers[0].is_material && layers.size() > 1;
    glm::vec4 sum = on_material ? color_at(layers[1], weights, scene) : glm::vec4(bottom, 1);
    for (const Layer& layer : std::span(layers).subspan(on_material ? 2 : 1)) {
        const glm::vec4 top = color_at(layer, weights, scene);
        sum = layer.multiplies ? sum * top : glm::mix(sum, glm::vec4(glm::vec3(top), 1), top.a);
    }
    return glm::mix(bottom, glm::vec3(sum), sum.a);
}

Atlas bake_atlas(size_t triangles, const std::function<Layers(size_t)>& layers_of, PlainModel& model) {
    const int side = cell_side(triangles, layers_of, model.scene);
    const auto columns = static_cast<int>(std::bit_ceil(static_cast<size_t>(std::ceil(std::sqrt(triangles)))));
    const Size size{columns * side, static_cast<int>((triangles + columns - 1) / columns) * side};
    if (size.width > limits::image_side)
        throw FinalInputError(to_utf8(model.path), "too many triangles of one object have layered textures");
    model.budget.texture_pixels.spend(size.area(), to_utf8(model.path));
    Atlas atlas{Image(size, {0, 0, 0, 255})};

    // The triangle's right angle is near the cell's top left. Beyond its edges, the cell repeats them.
    const float margin = 0.5F + std::floor(static_cast<float>(side) / 16);
    const float leg = static_cast<float>(side) - 2 * margin;
    for (size_t triangle = 0; triangle < triangles; ++triangle) {
        const Layers layers = layers_of(triangle);
        const glm::ivec2 cell = glm::ivec2(triangle % columns, triangle / columns) * side;
        for (const glm::vec2 corner : {glm::vec2(0), glm::vec2(leg, 0), glm::vec2(0, leg)})
            atlas.uvs.push_back((glm::vec2(cell) + margin + corner) / glm::vec2(size.width, size.height));
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                glm::vec2 along = glm::max((glm::vec2(x, y) + 0.5F - margin) / leg, 0.0F);
                along /= std::max(along.x + along.y, 1.0F);
                const glm::vec3 color = blend_layers(layers, {1 - along.x - along.y, along}, model.scene);
                atlas.image.at(cell.x + x, cell.y + y) = {to_srgb8(color.r), to_srgb8(color.g), to_srgb8(color.b), 255};
            }
        }
    }
    return atlas;
}

} // namespace frameproof::three_mf
