#pragma once

#include "renderer/image/texture_data.h"
#include "renderer/scene/math.h"
#include "renderer/scene/render_state.h"
#include "renderer/scene/table.h"

namespace frameproof {

struct Target;

enum class Filter : uint8_t { nearest, linear };
enum class MipFilter : uint8_t { none, nearest, linear };
enum class Wrap : uint8_t { repeat, clamp, mirror, border };
enum class BorderColor : uint8_t { transparent, black, white };

struct Sampler {
    Filter magnify = Filter::linear;
    Filter minify = Filter::linear;
    MipFilter mip = MipFilter::linear;
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    uint8_t anisotropy = 1;     // up to 16
    std::optional<Wrap> wrap_w; // by default, as U
    BorderColor border = BorderColor::transparent;
    Compare compare = Compare::less_equal; // of a SamplerComparisonState

    auto operator<=>(const Sampler&) const = default;
};

struct Texture {
    Id<Image> image;
    Id<Target> target;    // instead of an image: what a pass wrote before the scene
    Id<TextureData> data; // instead of an image: a DDS file, or floats
    Sampler sampler;
    /// Whether colour maps and users' shaders decode it from sRGB. Maps of data, such as normals, never do.
    bool srgb = true;
};

/// KHR_texture_transform, and how it changes each second.
struct TextureTransform {
    [[nodiscard]] glm::mat3 matrix(double time) const;
    bool operator==(const TextureTransform&) const = default;

    glm::vec2 offset{0};
    float rotation = 0; // radians, counter-clockwise
    glm::vec2 scale{1};
    glm::vec2 scroll{0}; // added to the offset each second
    float spin = 0;      // added to the rotation each second
};

struct TextureUse {
    Id<Texture> texture;
    uint8_t uv_set = 0; // 0 or 1
    TextureTransform transform;
};

} // namespace frameproof
