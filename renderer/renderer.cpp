#include "renderer/renderer.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/timings.h"
#include "renderer/shot_state.h"

#include <utility>

namespace frameproof {

namespace {

/// The software device takes about as long to compile a material's shader as to draw four million pixels with it.
bool compiling_outweighs_drawing(const Settings& settings) {
    const double pixels = static_cast<double>(settings.size.area()) * settings.supersample * settings.supersample;
    return pixels * settings.frame_count() <= 8e6;
}

} // namespace

struct Renderer::State : RenderContext {
    using RenderContext::RenderContext;

    bool prefers_frame_rate = false;
    std::map<const Scene*, std::weak_ptr<Shot::State>> last_shots;
};

std::vector<AdapterInfo> list_adapters() {
    return d3d::Runtime(false).adapters();
}

void Shot::refuse_blank() const {
    const Input& input = state_->plan.input();
    const DiagnosticLog log(input.settings.policy());
    warn(DiagnosticKind::blank, to_utf8(input.scene->file),
         "the picture is blank: the geometry is out of view, faces away, or cannot be told from the background "
         "(--allow-blank accepts that)");
}

std::vector<std::string> Shot::outputs() const {
    std::vector<std::string> names;
    for (const NamedOutput& output : state_->plan.resources().outputs) names.push_back(output.name);
    return names;
}

std::vector<PassInfo> Shot::passes() const {
    const auto names_of = [](const Pass& pass, bool written) {
        std::set<std::string> names;
        for (const Pass::Access& access : pass.accesses)
            if (access.writes == written) names.insert(access.resource->name());
        return std::vector(names.begin(), names.end());
    };
    std::vector<PassInfo> passes;
    for (const auto& pass : state_->plan.passes())
        passes.push_back({pass->name, names_of(*pass, false), names_of(*pass, true), pass->kind});
    return passes;
}

double Shot::pipeline_seconds() const {
    return state_->plan.pipeline_seconds();
}

std::string Shot::compilers() const {
    const std::string& builtin = state_->context->device.adapter().compiler;
    std::string all = builtin;
    for (const std::string& compiler : state_->plan.resources().compilers)
        if (compiler != builtin) all += " and " + compiler;
    return all;
}

Renderer::Renderer(const DeviceSettings& settings) {
    const TimedPhase phase("create the device");
    state_ = std::make_shared<State>(settings);
}

const AdapterInfo& Renderer::adapter() const {
    return state_->device.adapter();
}

const Capabilities& Renderer::capabilities() const {
    return state_->device.capabilities();
}

size_t Renderer::debug_message_count() const {
    return state_->device.report_debug_messages();
}

std::vector<Path> Renderer::included_files() const {
    const std::set<Path>& files = state_->shaders.included_files();
    return {files.begin(), files.end()};
}

void Renderer::use_stable_power_state() {
    d3d::set_stable_power_state(state_->device.native());
}

void Renderer::prefer_frame_rate() {
    state_->prefers_frame_rate = true;
}

Shot Renderer::prepare(const Input& input) {
    const TimedPhase phase("prepare");
    const DiagnosticLog log(input.settings.policy());
    state_->pipelines.trim();
    state_->shaders.included_files().clear();
    state_->merges_variants = !state_->prefers_frame_rate && adapter().kind == AdapterInfo::Kind::software &&
                              compiling_outweighs_drawing(input.settings);
    std::erase_if(state_->last_shots, [](const auto& entry) { return entry.second.expired(); });
    std::weak_ptr<Shot::State>& last = state_->last_shots[input.scene.get()];
    auto shot = std::make_shared<Shot::State>(state_, input, last.lock().get());
    last = shot;
    return Shot(std::move(shot));
}

Image Renderer::render(const Input& input, int frame) {
    Shot shot = prepare(input);
    Frame submitted = shot.submit({.index = frame});
    if (submitted.is_blank()) shot.refuse_blank();
    return to_image(submitted.pixels());
}

} // namespace frameproof
