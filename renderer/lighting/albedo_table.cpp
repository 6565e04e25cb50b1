#include "renderer/lighting/albedo_table.h"

#include "renderer/lighting/half_image.h"
#include "renderer/lighting/sampling.h"

#include <algorithm>
#include <vector>

namespace frameproof {
namespace {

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

} // namespace frameproof
