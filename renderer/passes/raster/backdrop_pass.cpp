#include "renderer/core/error.h"
#include "renderer/passes/frame/fullscreen.h"
#include "renderer/passes/frame/pass_list.h"
#include "renderer/passes/raster/batch_drawer.h"

#include <algorithm>

namespace frameproof {
namespace {

/// Draws what transmissive materials see through themselves: the rest of the scene in linear light, with mip levels
/// for rough glass.
class BackdropPass final : public Pass {
public:
    BackdropPass(SceneResources& shared, const std::string& label, Purpose purpose, RenderTarget& depth)
        : Pass(shared, label), color_(resources.storage.create(label, {.size = resources.targets.size(),
                                                                       .format = DXGI_FORMAT_R16G16B16A16_FLOAT,
                                                                       .mips = mip_count(resources.targets.size()),
                                                                       .render_target = true})),
          depth_(depth), surfaces_(*this, purpose, state_for(&color_.texture, &depth.texture)) {
        writes(depth.texture);
        writes(color_.texture);
        for (int mip = 1; mip < color_.texture.shape().mips; ++mip)
            mips_.emplace_back(*this, "blur_down", gpu::TextureView{&color_.texture, mip - 1},
                               resources.descriptors.target_view(color_.texture, mip));
    }

    void record(const FrameContext& frame) override {
        frame.list.clear(color_.view);
        frame.list.clear(depth_.view);
        surfaces_.record(frame, frame.batches, {&color_.view, 1}, depth_.view);
        for (const FilterStep& step : mips_) step.record(frame.list);
    }

private:
    RenderTarget& color_;
    RenderTarget& depth_;
    BatchDrawer surfaces_;
    std::vector<FilterStep> mips_;
};

} // namespace

void add_backdrop_passes(SceneResources& resources, Passes& passes) {
    const auto is_glass = [&](const Batch& batch) {
        return resources.scene.materials[batch.part.material].transmission > 0;
    };
    if (!resources.shades() || resources.settings.traces_paths() ||
        std::ranges::none_of(resources.draws.batches(), is_glass))
        return;
    if (resources.scene.conventions.encoded_output && has_user_materials(resources.scene))
        throw InputError(to_utf8(resources.scene.file),
                         "glass cannot show custom materials that have 'encoded_output'");
    gpu::TextureDesc desc = resources.targets.depth_desc();
    desc.samples = 1;
    desc.sampled = false;
    RenderTarget& depth = resources.storage.create("backdrop_depth", desc);
    passes.push_back(std::make_unique<BackdropPass>(resources, "backdrop", Purpose::backdrop, depth));
    if (has_user_materials(resources.scene))
        passes.push_back(std::make_unique<BackdropPass>(resources, "custom_backdrop", Purpose::custom_backdrop, depth));
}

} // namespace frameproof
