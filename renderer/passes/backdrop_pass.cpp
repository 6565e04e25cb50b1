#include "renderer/passes/backdrop_pass.h"

namespace frameproof {

BackdropPass::BackdropPass(SceneResources& resources, const std::map<std::string, gpu::View>& inputs)
    : color_(resources.workshop.device, resources.descriptors, "the backdrop",
             {.size = resources.targets.size(),
              .format = DXGI_FORMAT_R16G16B16A16_FLOAT,
              .mips = mip_count(resources.targets.size()),
              .render_target = true}),
      depth_(resources.workshop.device, resources.descriptors, "the backdrop's depth",
             {.size = resources.targets.size(), .format = resources.targets.depth_format(), .sampled = false}),
      surfaces_(resources, Purpose::backdrop, state_for(&color_.texture, &depth_.texture), inputs) {
    for (int mip = 1; mip < color_.texture.shape().mips; ++mip)
        mips_.emplace_back(resources, "blur_down", gpu::TextureView{&color_.texture, mip - 1},
                           resources.descriptors.target_view(color_.texture, mip));
}

void BackdropPass::record(const FrameContext& frame, std::span<const Batch* const> batches) {
    frame.list.clear(color_.view);
    frame.list.clear(depth_.view);
    surfaces_.record(frame, batches, {&color_.view, 1}, depth_.view);
    for (const FilterStep& step : mips_) step.record(frame.list);
}

} // namespace frameproof
