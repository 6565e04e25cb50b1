#include "renderer/passes/frame/pass_list.h"
#include "renderer/passes/raster/batch_drawer.h"

namespace frameproof {
namespace {

/// Draws the depth of what each shadow-casting light sees.
class ShadowPass final : public Pass {
public:
    ShadowPass(SceneResources& shared, gpu::Texture& maps)
        : Pass(shared, "shadows"), casters_(*this, Purpose::shadow, state_for(nullptr, &maps)) {
        writes(maps);
        for (int layer = 0; layer < maps.shape().layers; ++layer)
            layers_.push_back(resources.descriptors.target_view(maps, 0, layer));
    }

    void record(const FrameContext& frame) override {
        FrameContext from_light = frame;
        for (size_t layer = 0; layer < layers_.size(); ++layer) {
            from_light.look_from(frame.lights.shadow_views.at(layer));
            frame.list.clear(layers_[layer]);
            casters_.record(from_light, from_light.batches, {}, layers_[layer]);
        }
    }

private:
    std::vector<gpu::TargetView> layers_;
    BatchDrawer casters_;
};

} // namespace

void add_shadow_pass(SceneResources& resources, Passes& passes) {
    const Lights& lights = resources.lights;
    if (!resources.shades() || resources.settings.traces_paths() || lights.shadow_count() == 0) return;
    const gpu::TextureDesc maps{.size = {lights.shadow_side(), lights.shadow_side()},
                                .format = DXGI_FORMAT_D32_FLOAT,
                                .shape = TextureShape::array,
                                .layers = lights.shadow_count()};
    passes.push_back(std::make_unique<ShadowPass>(resources, resources.storage.create("shadow_maps", maps).texture));
}

} // namespace frameproof
