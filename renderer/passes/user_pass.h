#pragma once

#include "renderer/passes/fullscreen.h"
#include "renderer/passes/user_constants.h"

namespace frameproof {

/// A user's full-screen or compute pass on the GPU.
class UserPassRunner {
public:
    UserPassRunner(SceneResources& resources, const UserPass& pass);

    [[nodiscard]] const UserPass& pass() const { return pass_; }
    void record(const FrameContext& frame) const;

private:
    const gpu::Program& assemble_fullscreen(SceneResources& resources);
    const gpu::Program& assemble_compute(SceneResources& resources);
    void choose_groups();

    const UserPass& pass_;
    Size resolution_;
    std::vector<gpu::TargetView> targets_;
    std::optional<FullscreenPipeline> fullscreen_;
    std::shared_ptr<const gpu::Program> compute_;
    gpu::Pipeline compute_pipeline_;
    glm::uvec3 groups_{1};
    gpu::ResourceTables tables_;
    std::optional<UserConstants> constants_;
};

/// Refuses a pixel shader that would leave a target undefined, and masks the channels that it does not write.
void fit_pixel_outputs(gpu::GraphicsState& state, const Shader& pixel, const std::optional<Blend>& blend,
                       std::string_view name);

} // namespace frameproof
