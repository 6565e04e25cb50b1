#include "renderer/testing/light_meter.h"

#include "renderer/testing/built_scenes.h"

#include <cmath>
#include <numbers>

namespace frameproof {

Options through_narrow_lens(const Options& more) {
    return head_on({{"size", "8x8"}, {"fov", "0.2"}, {"env", "none"}, {"background", "transparent"}}).under(more);
}

Pixels render_light(const Scene& scene, const Options& options, int frame) {
    Input input = input_of(scene, options);
    input.settings.bit_depth = 32;
    return finished_frame(input, frame).picture();
}

glm::dvec4 mean_light(const Pixels& picture, int first, std::optional<int> columns) {
    const int width = columns.value_or(picture.size.width);
    glm::dvec4 sum(0);
    for (int y = 0; y < picture.size.height; ++y)
        for (int x = first; x < first + width; ++x)
            for (int channel = 0; channel < 4; ++channel) sum[channel] += picture.at(x, y, channel);
    return sum / static_cast<double>(width * picture.size.height);
}

Material lambertian_material(float albedo) {
    return {.base_color = {albedo, albedo, albedo, 1}, .metallic = 0, .specular = 0};
}

double square_form_factor(double half_side, double distance) {
    const double sine = half_side / std::hypot(half_side, distance);
    return 4 / std::numbers::pi * sine * std::atan(sine);
}

} // namespace frameproof
