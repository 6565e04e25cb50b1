#include "renderer/lighting/panorama.h"

#include "renderer/lighting/sampling.h"

#include <algorithm>

namespace frameproof {
namespace {

glm::vec2 texel_centre(int x, int y, Size size) {
    return (glm::vec2(x, y) + 0.5F) / glm::vec2(size.width, size.height);
}

} // namespace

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
    const glm::vec2 uv(std::atan2(direction.z, direction.x) / (2 * pi_float) + 0.5F,
                       std::acos(std::clamp(direction.y, -1.0F, 1.0F)) / pi_float);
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

} // namespace frameproof
