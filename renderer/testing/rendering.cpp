#include "renderer/testing/rendering.h"

#include "renderer/load/load.h"
#include "renderer/os/system.h"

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

} // namespace frameproof
