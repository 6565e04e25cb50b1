#include "renderer/lighting/prefilter.h"

#include "renderer/core/parallel.h"
#include "renderer/lighting/half_image.h"
#include "renderer/lighting/panorama.h"
#include "renderer/lighting/sampling.h"

namespace frameproof {
namespace {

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
