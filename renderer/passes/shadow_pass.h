#pragma once

#include "renderer/passes/surface_pass.h"

namespace frameproof {

/// Draws the depth of what each shadow-casting light sees.
class ShadowPass {
public:
    explicit ShadowPass(SceneResources& resources);

    gpu::Texture& maps() { return maps_; }
    void record(const FrameContext& frame);

private:
    gpu::Texture maps_;
    std::vector<gpu::TargetView> layers_;
    SurfacePass casters_;
};

} // namespace frameproof
