#pragma once

#include "renderer/gpu/queries.h"
#include "renderer/passes/backdrop_pass.h"
#include "renderer/passes/shadow_pass.h"

namespace frameproof {

/// Draws the scene, from its shadows to the resolved picture, and fills the frame textures that users' passes read.
class ScenePass {
public:
    /// Those passes have been assembled before it.
    explicit ScenePass(SceneResources& resources);

    /// `batches` are the visible ones, in order.
    void record(const FrameContext& frame, std::span<const Batch* const> batches, gpu::FrameQueries& queries);

private:
    void narrow(const FrameContext& frame, const FilterStep& narrowing);
    void fill_frame_textures(const FrameContext& frame);

    FrameTargets& targets_;
    RenderTarget& color_;
    RenderTarget& depth_;
    RenderTarget& resolved_;
    bool has_blended_ = false;
    bool draws_anywhere_; // even outside the scene's bounds
    std::optional<ShadowPass> shadows_;
    std::optional<BackdropPass> backdrop_;
    std::optional<SkyPass> sky_;
    std::optional<SurfacePass> surfaces_;
    std::optional<FilterStep> narrowing_;
    std::optional<FilterStep> depth_copy_;
};

} // namespace frameproof
