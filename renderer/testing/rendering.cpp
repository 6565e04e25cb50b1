#include "renderer/testing/rendering.h"

#include "renderer/load/load.h"
#include "renderer/os/system.h"
#include "renderer/testing/built_scenes.h"

#include <cmath>
#include <numbers>

namespace frameproof {
namespace {

/// Closes the device after the last test, while the driver's own static objects are still alive.
struct SharedDevice : testing::Environment {
    void TearDown() override {
        EXPECT_EQ(renderer ? renderer->debug_message_count() : 0, 0U) << "the debug layer gave messages";
        renderer.reset();
    }
    std::optional<Renderer> renderer;
};

auto* const shared_device = static_cast<SharedDevice*>(testing::AddGlobalTestEnvironment(new SharedDevice));

} // namespace

DeviceSettings test_device_settings() {
    return {.adapter = os::environment_variable("FRAMEPROOF_TEST_ADAPTER").value_or("warp"),
            .debug = os::environment_variable("FRAMEPROOF_TEST_DEBUG") != "0"};
}

Renderer& test_renderer() {
    if (!shared_device->renderer) shared_device->renderer.emplace(test_device_settings());
    return *shared_device->renderer;
}

Options head_on(const Options& more) {
    return Options{{"size", "64x64"},   {"orbit", "0,90,5"},       {"target", "0,0,0"},
                   {"tonemap", "none"}, {"background", "#000000"}, {"allow-blank", "true"}}
        .under(more);
}

Frame finished_frame(const Input& input, int index) {
    const size_t messages_before = test_renderer().debug_message_count();
    Shot shot = test_renderer().prepare(input);
    Frame frame = shot.submit({.index = index});
    if (frame.is_blank()) shot.refuse_blank();
    frame.wait();
    EXPECT_EQ(test_renderer().debug_message_count(), messages_before) << "the debug layer gave messages";
    return frame;
}

Image render_input(const Input& input, int frame) {
    return to_image(finished_frame(input, frame).pixels());
}

Image render_file(const Path& path, const Options& options) {
    return render_input(load_input(path, options));
}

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
