#include "renderer/passes/frame_plan.h"

#include "renderer/core/log.h"
#include "renderer/core/timings.h"

namespace frameproof {

FramePlan::FramePlan(Workshop& workshop, Input input)
    : input_(std::move(input)), draws_(*input_.scene, input_.settings), framing_(draws_, input_.settings),
      resources_(workshop, draws_, input_.settings) {
    const Timer timer(platform::performance_counter());
    assemble_passes();
    pipeline_seconds_ = timer.total();
    resources_.finish_uploads();
}

void FramePlan::assemble_passes() {
    const TimedPhase phase("pipelines");
    const Settings& settings = input_.settings;
    FrameTargets& targets = resources_.targets;
    if (settings.channel == OutputChannel::color)
        for (const UserPass& pass : resources_.scene.passes) user_passes_.emplace_back(resources_, pass);
    else if (draws_.batches().empty())
        throw InputError(
            format_text("{}: it has no geometry, so --channel has nothing to show", to_utf8(resources_.scene.file)));

    if (settings.channel != OutputChannel::color && has_user_materials(resources_.scene))
        warn(format_text("{}: --channel does not run custom materials' shaders, so it misses what they move or discard",
                         to_utf8(resources_.scene.file)));

    // A lone pixel shader needs no scene under it.
    const bool has_output = targets.has(FrameTexture::output);
    if (!has_output || !draws_.batches().empty() || settings.skybox || targets.has(FrameTexture::scene) ||
        targets.has(FrameTexture::scene_linear) || targets.has(FrameTexture::depth))
        scene_pass_.emplace(resources_);

    picture_ = &(has_output ? targets.get(FrameTexture::output) : targets.resolved()).texture;
    if (settings.background.a == 0 && !draws_.batches().empty())
        alpha_ = PixelView::Alpha::premultiplied;
    else if (settings.background.a != 0 && !has_output)
        alpha_ = PixelView::Alpha::ignored;

    if (targets.size() != settings.size) assemble_shrinking();
}

void FramePlan::assemble_shrinking() {
    Macros macros{{"FACTOR", std::to_string(input_.settings.supersample)}};
    if (picture_->shape().format == DXGI_FORMAT_R8G8B8A8_UNORM) macros["ENCODED"] = "1";
    if (alpha_ == PixelView::Alpha::straight) macros["STRAIGHT_ALPHA"] = "1";
    shrunk_.emplace(
        resources_.workshop.device, resources_.descriptors, "the picture",
        gpu::TextureDesc{.size = input_.settings.size, .format = DXGI_FORMAT_R8G8B8A8_UNORM, .render_target = true});
    shrink_.emplace(resources_, "shrink", gpu::TextureView{picture_}, shrunk_->view, macros);
    picture_ = &shrunk_->texture;
}

UINT FramePlan::most_passes() const {
    constexpr size_t builtin_passes = 10;
    return static_cast<UINT>(builtin_passes + user_passes_.size());
}

void FramePlan::pose(int index) {
    draws_.set_time(input_.settings.time_of(index));
}

bool FramePlan::record(gpu::CommandList& list, gpu::FrameQueries& queries, int index) {
    FrameContext frame{list, resources_, index, input_.settings.time_of(index).value_or(0),
                       resources_.lights.place(draws_)};
    const auto light_bytes = std::as_bytes(std::span(frame.lights.constants));
    frame.light_constants = list.upload().push(light_bytes.data(), light_bytes.size());
    frame.look_from(framing_.viewpoint(draws_, index));
    const std::vector<const Batch*> batches = visible_batches(draws_, frame.viewpoint);

    const auto heaps = resources_.descriptors.shader_visible();
    list->SetDescriptorHeaps(static_cast<UINT>(heaps.size()), heaps.data());
    resources_.geometry.update(list);
    if (!resources_.storage.empty() || !scene_pass_) {
        resources_.storage.reset(list);
        if (!scene_pass_) list.clear(resources_.targets.get(FrameTexture::output).view);
        queries.end_pass(list, "clear");
    }
    record_user_passes(frame, queries, UserPass::Stage::before_scene);
    if (scene_pass_) scene_pass_->record(frame, batches, queries);
    record_user_passes(frame, queries, UserPass::Stage::after_scene);
    if (shrink_) {
        shrink_->record(list);
        queries.end_pass(list, "supersample");
    }
    return !batches.empty();
}

void FramePlan::record_user_passes(const FrameContext& frame, gpu::FrameQueries& queries, UserPass::Stage stage) const {
    for (const UserPassRunner& runner : user_passes_) {
        if (runner.pass().stage != stage) continue;
        runner.record(frame);
        queries.end_pass(frame.list, runner.pass().name);
    }
}

} // namespace frameproof
