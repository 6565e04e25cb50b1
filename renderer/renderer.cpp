#include "renderer/renderer.h"

#include "renderer/core/timings.h"
#include "renderer/shot_state.h"

namespace frameproof {

struct Renderer::State : Workshop {
    using Workshop::Workshop;
};

std::vector<AdapterInfo> list_adapters() {
    return platform::Runtime(false).adapters();
}

void Shot::refuse_blank() const {
    throw InputError(format_text("{}: the picture is blank: the geometry is out of view, faces away, or cannot be told "
                                 "from the background (--allow-blank accepts that)",
                                 to_utf8(state_->plan.input().scene->file)));
}

double Shot::pipeline_seconds() const {
    return state_->plan.pipeline_seconds();
}

Renderer::Renderer(const DeviceSettings& settings) {
    const TimedPhase phase("create the device");
    state_ = std::make_shared<State>(settings);
}

const AdapterInfo& Renderer::adapter() const {
    return state_->device.adapter();
}

std::vector<int> Renderer::msaa_counts() const {
    return supported_sample_counts(state_->device);
}

size_t Renderer::debug_message_count() const {
    return state_->device.report_debug_messages();
}

void Renderer::use_stable_power_state() {
    platform::set_stable_power_state(state_->device.native());
}

Shot Renderer::prepare(const Input& input) {
    const TimedPhase phase("prepare");
    state_->pipelines.trim();
    return Shot(std::make_shared<Shot::State>(state_, input));
}

Image Renderer::render(const Input& input, int frame) {
    Shot shot = prepare(input);
    Frame submitted = shot.submit({.index = frame});
    if (submitted.is_blank()) shot.refuse_blank();
    return to_image(submitted.pixels());
}

} // namespace frameproof
