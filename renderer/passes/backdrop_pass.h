#pragma once

#include "renderer/passes/fullscreen.h"
#include "renderer/passes/surface_pass.h"

namespace frameproof {

/// Draws what transmissive materials see through themselves: the rest of the scene in linear light, with mip levels
/// for rough glass.
class BackdropPass {
public:
    /// `inputs` is as for SurfacePass.
    BackdropPass(SceneResources& resources, const std::map<std::string, gpu::View>& inputs);

    gpu::Texture& texture() { return color_.texture; }
    void record(const FrameContext& frame, std::span<const Batch* const> batches);

private:
    RenderTarget color_;
    RenderTarget depth_;
    SurfacePass surfaces_;
    std::vector<FilterStep> mips_;
};

} // namespace frameproof
