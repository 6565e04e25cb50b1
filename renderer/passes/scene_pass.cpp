#include "renderer/passes/scene_pass.h"

namespace frameproof {

ScenePass::ScenePass(SceneResources& resources)
    : targets_(resources.targets), color_(targets_.color()), depth_(targets_.depth()), resolved_(targets_.resolved()),
      draws_anywhere_(resources.settings.skybox || has_user_materials(resources.scene)) {
    bool has_glass = false;
    for (const Batch& batch : resources.draws.batches()) {
        has_blended_ = has_blended_ || batch.kind == DrawClass::sorted;
        has_glass = has_glass || resources.scene.materials[batch.part.material].transmission > 0;
    }

    std::map<std::string, gpu::View> inputs;
    if (resources.settings.channel == OutputChannel::color) {
        if (resources.lights.shadow_count() > 0)
            inputs["shadow_maps"] = gpu::TextureView{&shadows_.emplace(resources).maps()};
        if (has_glass) inputs.emplace("backdrop", gpu::TextureView{&backdrop_.emplace(resources, inputs).texture()});
        if (resources.settings.skybox) sky_.emplace(resources, state_for(&color_.texture));
    }
    surfaces_.emplace(resources, Purpose::picture, state_for(&color_.texture, &depth_.texture), inputs);
    if (targets_.is_wide())
        narrowing_.emplace(resources, "narrow", gpu::TextureView{&color_.texture}, resolved_.view,
                           Macros{{"SAMPLES", std::to_string(targets_.samples())}});
    if (targets_.has(FrameTexture::depth) && targets_.samples() > 1)
        depth_copy_.emplace(resources, "first_sample", gpu::TextureView{&depth_.texture},
                            targets_.get(FrameTexture::depth).view);
}

void ScenePass::record(const FrameContext& frame, std::span<const Batch* const> batches, gpu::FrameQueries& queries) {
    gpu::CommandList& list = frame.list;
    if (shadows_) {
        shadows_->record(frame);
        queries.end_pass(list, "shadows");
    }
    if (backdrop_) {
        backdrop_->record(frame, batches);
        queries.end_pass(list, "backdrop");
    }
    list.clear(color_.view);
    list.clear(depth_.view);
    if (sky_) {
        list.set_targets({&color_.view, 1});
        sky_->record(frame);
        queries.end_pass(list, "sky");
    }
    const auto blended = std::find_if(batches.begin(), batches.end(),
                                      [](const Batch* batch) { return batch->kind == DrawClass::sorted; });
    surfaces_->record(frame, {batches.begin(), blended}, {&color_.view, 1}, depth_.view);
    queries.end_pass(list, "opaque");
    if (has_blended_) {
        surfaces_->record(frame, {blended, batches.end()}, {&color_.view, 1}, depth_.view);
        queries.end_pass(list, "blended");
    }
    if (&color_ != &resolved_ || targets_.has(FrameTexture::scene) || targets_.has(FrameTexture::output)) {
        fill_frame_textures(frame);
        queries.end_pass(list, "resolve");
    }
}

// A full-screen pass is dear on the software device, so the plain background around the scene is only cleared.
void ScenePass::narrow(const FrameContext& frame, const FilterStep& narrowing) {
    if (draws_anywhere_) return narrowing.record(frame.list);
    const glm::ivec4 covered = pixels_covered(frame.resources.draws.bounds(), frame.viewpoint, targets_.size());
    const D3D12_RECT rectangle{covered[0], covered[1], covered[2], covered[3]};
    frame.list.clear(resolved_.view);
    narrowing.record(frame.list, &rectangle);
}

void ScenePass::fill_frame_textures(const FrameContext& frame) {
    gpu::CommandList& list = frame.list;
    if (narrowing_)
        narrow(frame, *narrowing_);
    else if (targets_.samples() > 1)
        list.resolve(color_.texture, resolved_.texture);
    if (depth_copy_) depth_copy_->record(list);
    for (const FrameTexture copy : {FrameTexture::scene, FrameTexture::scene_linear, FrameTexture::output})
        if (targets_.has(copy) && &targets_.get(copy) != &resolved_)
            list.copy(resolved_.texture, targets_.get(copy).texture);
}

} // namespace frameproof
