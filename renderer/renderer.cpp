#include "renderer/renderer.h"

#include "renderer/core/at_exit.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/timings.h"
#include "renderer/shot_state.h"

#include <utility>

namespace frameproof {

struct Renderer::State : RenderContext {
    using RenderContext::RenderContext;

    /// It shares meshes and textures with the last shot of its scene.
    static Shot prepare(const std::shared_ptr<State>& self, const Input& input) {
        self->pipelines.trim();
        std::unique_lock lock(self->shots_mutex);
        std::erase_if(self->last_shots, [](const auto& entry) { return entry.second.expired(); });
        const std::shared_ptr<Shot::State> last = self->last_shots[input.scene.get()].lock();
        lock.unlock();
        auto shot = std::make_shared<Shot::State>(self, input, last.get());
        lock.lock();
        self->last_shots[input.scene.get()] = shot;
        return Shot(std::move(shot));
    }

    std::mutex user_shaders_mutex;
    std::mutex shots_mutex;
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
        passes.push_back({pass->name, names_of(*pass, false), names_of(*pass, true), pass->kind, pass->unbound_output});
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

void Renderer::use_stable_power_state() {
    d3d::set_stable_power_state(state_->device.native());
}

void Renderer::prefer_frame_rate() {
    state_->prefers_frame_rate = true;
}

Shot Renderer::prepare(const Input& input, std::vector<Path>* includes) {
    const TimedPhase phase("prepare");
    const DiagnosticLog log(input.settings.policy());
    if (includes) includes->clear();
    if (input.scene->passes.empty() && !has_user_materials(*input.scene)) return State::prepare(state_, input);
    const std::scoped_lock one_compiler(state_->user_shaders_mutex);
    const AtExit note([&] {
        const std::set<Path> files = std::exchange(state_->shaders.included_files(), {});
        if (includes) includes->assign(files.begin(), files.end());
    });
    return State::prepare(state_, input);
}

Image Renderer::render(const Input& input, int frame) {
    Shot shot = prepare(input);
    Frame submitted = shot.submit({.index = frame});
    if (submitted.is_blank()) shot.refuse_blank();
    return to_image(submitted.pixels());
}

} // namespace frameproof
