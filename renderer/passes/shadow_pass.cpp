#include "renderer/passes/shadow_pass.h"

namespace frameproof {

ShadowPass::ShadowPass(SceneResources& resources)
    : maps_(resources.workshop.device, "the shadow maps",
            {.size = {resources.lights.shadow_side(), resources.lights.shadow_side()},
             .format = DXGI_FORMAT_D32_FLOAT,
             .shape = gpu::TextureDesc::Shape::array,
             .layers = resources.lights.shadow_count()}),
      casters_(resources, Purpose::shadow, state_for(nullptr, &maps_)) {
    for (int layer = 0; layer < maps_.shape().layers; ++layer)
        layers_.push_back(resources.descriptors.target_view(maps_, 0, layer));
}

void ShadowPass::record(const FrameContext& frame) {
    FrameContext from_light = frame;
    for (size_t layer = 0; layer < layers_.size(); ++layer) {
        from_light.look_from(frame.lights.shadow_views.at(layer));
        frame.list.clear(layers_[layer]);

        casters_.record(from_light, visible_batches(frame.resources.draws, from_light.viewpoint), {}, layers_[layer]);
    }
}

} // namespace frameproof
