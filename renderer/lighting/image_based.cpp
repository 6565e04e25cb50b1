#include "renderer/lighting/image_based.h"

#include "renderer/core/parallel.h"
#include "renderer/image/pixels.h"
#include "renderer/scene/math.h"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <string>
#include <vector>

namespace frameproof {
namespace {

/// Four half floats.
constexpr size_t half_texel_bytes = 8;

void store_half_texel(std::string& texels, size_t index, const glm::vec3& value, float alpha = 1) {
    constexpr float largest_half = 65504;
    const uint64_t packed = glm::packHalf4x16({glm::min(value, largest_half), alpha});
    std::memcpy(texels.data() + index * half_texel_bytes, &packed, half_texel_bytes);
}

constexpr float pi_float = std::numbers::pi_v<float>;

/// The GGX distribution of normals, given the squares of alpha and of the cosine.
float ggx_density(float alpha_squared, float cosine_squared) {
    const float base = cosine_squared * (alpha_squared - 1) + 1;
    return alpha_squared / (pi_float * base * base);
}

/// Point `index` of a Fibonacci lattice: the unit vector at that cosine from +Z, turned on by the golden angle.
glm::vec3 lattice_direction(int index, float cosine) {
    const auto angle = static_cast<float>(2 * std::numbers::pi * std::fmod(index * std::numbers::phi, 1));
    const float sine = std::sqrt(1 - cosine * cosine);
    return {sine * std::cos(angle), sine * std::sin(angle), cosine};
}

/// One of `count` microfacet normals about +Z, whose density is ggx_density times the cosine.
glm::vec3 ggx_normal(int index, int count, float alpha) {
    const float share = (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
    return lattice_direction(index, std::sqrt((1 - share) / (1 + (alpha * alpha - 1) * share)));
}

constexpr int albedo_samples = 512;

/// With Smith's height-correlated visibility, as in glTF.
glm::vec2 ggx_albedo(const glm::vec3& view, float alpha, const std::vector<glm::vec3>& normals) {
    const auto shadowing = [&](float cosine) {
        return std::sqrt(cosine * cosine * (1 - alpha * alpha) + alpha * alpha);
    };
    glm::vec2 sum(0);
    for (const glm::vec3& normal : normals) {
        const float v_dot_h = dot(view, normal);
        const float n_dot_l = 2 * v_dot_h * normal.z - view.z;
        if (n_dot_l <= 0) continue;
        const float visibility = 0.5F / (n_dot_l * shadowing(view.z) + view.z * shadowing(n_dot_l));
        const float grazing = (1 - v_dot_h) * (1 - v_dot_h) * (1 - v_dot_h) * (1 - v_dot_h) * (1 - v_dot_h);
        sum += glm::vec2(1 - grazing, grazing) * (4 * visibility * n_dot_l * v_dot_h / normal.z);
    }
    sum /= albedo_samples;
    return sum / std::max(1.0F, sum.x + sum.y);
}

/// Smith's Lambda for the fibres of sheen: Conty Estevez and Kulla's fit, which KHR_materials_sheen prescribes.
float sheen_lambda(float cosine, float alpha) {
    const auto fitted = [&](float rough, float smooth) { return std::lerp(rough, smooth, (1 - alpha) * (1 - alpha)); };
    const auto exponent = [&](float x) {
        return fitted(21.5473F, 25.3245F) / (1 + fitted(3.82987F, 3.32435F) * std::pow(x, fitted(0.19823F, 0.16801F))) -
               fitted(1.97760F, 1.27393F) * x - fitted(4.32054F, 4.85967F);
    };
    return std::exp(cosine < 0.5F ? exponent(cosine) : 2 * exponent(0.5F) - exponent(1 - cosine));
}

/// Of the Charlie distribution. Each light is a direction and its Lambda.
float sheen_albedo(const glm::vec3& view, float alpha, const std::vector<glm::vec4>& lights) {
    const float view_lambda = sheen_lambda(view.z, alpha);
    float sum = 0;
    for (const glm::vec4& light : lights) {
        const float n_dot_h = normalize(view + glm::vec3(light)).z;
        const float density = (2 + 1 / alpha) * std::pow(std::max(0.0F, 1 - n_dot_h * n_dot_h), 0.5F / alpha);
        sum += density * std::min(1 / (4 * view.z * (1 + view_lambda + light.w)), light.z);
    }
    return std::min(1.0F, sum / albedo_samples);
}

/// An equirectangular image with its mip levels. A direction d is at u = atan2(d.z, d.x) / 2pi + 0.5, v = acos(d.y) /
/// pi.
class Panorama {
public:
    explicit Panorama(const Pixels& image);

    /// The light from a unit direction, averaged over about that solid angle.
    [[nodiscard]] glm::vec3 sample(const glm::vec3& direction, float solid_angle) const;

    struct Patch {
        glm::vec3 direction;
        float solid_angle;
        glm::vec3 radiance;
    };
    /// The whole sphere, cut into that many rows and twice as many columns.
    [[nodiscard]] std::vector<Patch> patches(int rows) const;

private:
    struct Level {
        [[nodiscard]] glm::vec3 bilinear(glm::vec2 uv) const;
        [[nodiscard]] Level halved() const;

        Size size;
        std::vector<glm::vec3> texels;
    };
    std::vector<Level> levels_;
};

glm::vec2 texel_centre(int x, int y, Size size) {
    return (glm::vec2(x, y) + 0.5F) / glm::vec2(size.width, size.height);
}

Panorama::Panorama(const Pixels& image) : levels_{{image.size, std::vector<glm::vec3>(image.size.area())}} {
    const float* channel = image.floats().data();
    for (glm::vec3& texel : levels_.front().texels) {
        texel = {channel[0], channel[1], channel[2]};
        channel += 3;
    }
    while (levels_.back().size.height > 8) levels_.push_back(levels_.back().halved());
}

glm::vec3 Panorama::Level::bilinear(glm::vec2 uv) const {
    const glm::vec2 at = uv * glm::vec2(size.width, size.height) - 0.5F;
    const glm::ivec2 corner(floor(at));
    const glm::vec2 blend = at - glm::vec2(corner);
    const int left = (corner.x + size.width) % size.width;
    const int right = left + 1 == size.width ? 0 : left + 1;
    const auto row = [&](int y) {
        const glm::vec3* first = &texels[static_cast<size_t>(std::clamp(y, 0, size.height - 1)) * size.width];
        return mix(first[left], first[right], blend.x);
    };
    return mix(row(corner.y), row(corner.y + 1), blend.y);
}

Panorama::Level Panorama::Level::halved() const {
    Level half{{std::max(1, size.width / 2), size.height / 2}};
    half.texels.reserve(half.size.area());
    for (int y = 0; y < half.size.height; ++y)
        for (int x = 0; x < half.size.width; ++x) half.texels.push_back(bilinear(texel_centre(x, y, half.size)));
    return half;
}

glm::vec3 Panorama::sample(const glm::vec3& direction, float solid_angle) const {
    // In double, since versions of the C library round these two otherwise in float.
    const glm::dvec3 wide(direction);
    const glm::vec2 angles(std::atan2(wide.z, wide.x), std::acos(std::clamp(wide.y, -1.0, 1.0)));
    const glm::vec2 uv(angles.x / (2 * pi_float) + 0.5F, angles.y / pi_float);
    const float texel_angle = pi_float / static_cast<float>(levels_.front().size.height);
    const float level = std::clamp(0.5F * std::log2(solid_angle / (texel_angle * texel_angle)), 0.0F,
                                   static_cast<float>(levels_.size() - 1));
    const auto finer = static_cast<size_t>(level);
    const float blend = level - static_cast<float>(finer);
    const glm::vec3 light = levels_[finer].bilinear(uv);
    return blend > 0 ? mix(light, levels_[finer + 1].bilinear(uv), blend) : light;
}

std::vector<Panorama::Patch> Panorama::patches(int rows) const {
    const auto coarse_enough = [&](const Level& level) { return level.size.height < 2 * rows; };
    const Level& level = *std::find_if(levels_.begin(), levels_.end() - 1, coarse_enough);
    const float step = pi_float / static_cast<float>(rows);
    std::vector<Patch> patches;
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < 2 * rows; ++x) {
            const glm::vec2 uv = texel_centre(x, y, {2 * rows, rows});
            const float azimuth = (uv.x - 0.5F) * 2 * pi_float;
            const float sine = std::sin(uv.y * pi_float);
            patches.push_back({{sine * std::cos(azimuth), std::cos(uv.y * pi_float), sine * std::sin(azimuth)},
                               step * step * sine,
                               level.bilinear(uv)});
        }
    }
    return patches;
}

glm::vec3 cube_direction(int face, glm::vec2 at) {
    switch (face) {
    case 0: return {1, -at.y, -at.x};
    case 1: return {-1, -at.y, at.x};
    case 2: return {at.x, 1, at.y};
    case 3: return {at.x, -1, -at.y};
    case 4: return {at.x, -at.y, 1};
    default: return {-at.x, -at.y, -1};
    }
}

std::string render_cube(int side, const std::function<glm::vec3(const glm::vec3&)>& light_from) {
    std::string texels(half_texel_bytes * 6 * side * side, '\0');
    parallel_for(size_t{6} * side, [&](size_t row) {
        for (int x = 0; x < side; ++x) {
            const glm::vec2 at = (glm::vec2(x, row % side) + 0.5F) * (2.0F / static_cast<float>(side)) - 1.0F;
            store_half_texel(texels, row * side + x,
                             light_from(normalize(cube_direction(static_cast<int>(row / side), at))));
        }
    });
    return texels;
}

/// A narrow lobe, by filtered importance sampling (Krivanek and Colbert).
std::string sample_lobe(const Panorama& panorama, int side, float alpha, int count) {
    struct Tap {
        glm::vec3 direction;
        float solid_angle;
    };
    std::vector<Tap> taps;
    float total = 0;
    for (int index = 0; index < count; ++index) {
        const glm::vec3 normal = ggx_normal(index, count, alpha);
        const glm::vec3 light = 2 * normal.z * normal - glm::vec3(0, 0, 1);
        if (light.z <= 0) continue;
        taps.push_back({light, 4 / (static_cast<float>(count) * ggx_density(alpha * alpha, normal.z * normal.z))});
        total += light.z;
    }
    return render_cube(side, [&](const glm::vec3& axis) {
        const glm::vec3 tangent = normalize_or(cross({0, 1, 0}, axis), {1, 0, 0});
        const glm::mat3 frame(tangent, cross(axis, tangent), axis);
        glm::vec3 sum(0);
        for (const Tap& tap : taps) sum += tap.direction.z * panorama.sample(frame * tap.direction, tap.solid_angle);
        return sum / total;
    });
}

/// A wide lobe, summed over the whole sphere, which leaves no noise even from a sun. Alpha 1 is the cosine lobe.
std::string convolve_lobe(const Panorama& panorama, int side, float alpha) {
    const std::vector<Panorama::Patch> patches = panorama.patches(64);
    return render_cube(side, [&](const glm::vec3& axis) {
        glm::vec4 sum(0);
        for (const Panorama::Patch& patch : patches)
            if (const float cosine = dot(axis, patch.direction); cosine > 0)
                sum += glm::vec4(patch.radiance, 1) *
                       (cosine * patch.solid_angle * ggx_density(alpha * alpha, (1 + cosine) / 2));
        return glm::vec3(sum) / sum.w;
    });
}

} // namespace

std::string compute_albedo_table() {
    constexpr int side = albedo_table_side;
    std::string texels(half_texel_bytes * side * side, '\0');
    std::vector<glm::vec4> hemisphere(albedo_samples);
    std::vector<glm::vec3> normals(albedo_samples);
    for (int index = 0; index < albedo_samples; ++index)
        hemisphere[index] = {lattice_direction(index, (static_cast<float>(index) + 0.5F) / albedo_samples), 0};

    for (int row = 0; row < side; ++row) {
        const float roughness = static_cast<float>(row) / (side - 1);
        const float alpha = std::max(roughness * roughness, 0.002F);
        for (int index = 0; index < albedo_samples; ++index) normals[index] = ggx_normal(index, albedo_samples, alpha);
        for (glm::vec4& light : hemisphere) light.w = sheen_lambda(light.z, alpha);
        for (int column = 0; column < side; ++column) {
            const float cosine = std::max(static_cast<float>(column) / (side - 1), 0.01F);
            const glm::vec3 view(std::sqrt(1 - cosine * cosine), 0, cosine);
            store_half_texel(texels, row * side + column,
                             {ggx_albedo(view, alpha, normals), sheen_albedo(view, alpha, hemisphere)},
                             1 / (1 + sheen_lambda(cosine, alpha)));
        }
    }
    return texels;
}

std::string prefilter_environment(const Pixels& image) {
    const Panorama panorama(image);
    constexpr float texel_solid_angle = 4 * pi_float / (6 * radiance_side * radiance_side);
    std::string texels =
        render_cube(radiance_side, [&](const glm::vec3& axis) { return panorama.sample(axis, texel_solid_angle); });
    for (int mip = 1; mip < radiance_mips; ++mip) {
        const float share = static_cast<float>(mip) / (radiance_mips - 1);
        const float roughness = (1.7F - std::sqrt(1.7F * 1.7F - 2.8F * share)) / 1.4F;
        const int side = radiance_side >> mip;
        texels += mip <= 2 ? sample_lobe(panorama, side, roughness * roughness, mip == 1 ? 32 : 128)
                           : convolve_lobe(panorama, side, roughness * roughness);
    }
    return texels + convolve_lobe(panorama, irradiance_side, 1);
}

std::string to_half_texels(const Pixels& image) {
    std::string texels(half_texel_bytes * image.size.area(), '\0');
    const std::span<const float> rgb = image.floats();
    for (size_t index = 0; index < image.size.area(); ++index)
        store_half_texel(texels, index, {rgb[3 * index], rgb[3 * index + 1], rgb[3 * index + 2]});
    return texels;
}

} // namespace frameproof
