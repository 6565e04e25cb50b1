#include "renderer/passes/frame/pass_list.h"

namespace frameproof {
namespace {

/// Gives users' targets and buffers their first contents, and the picture its background when no scene is drawn.
class ClearPass final : public Pass {
public:
    explicit ClearPass(SceneResources& shared) : Pass(shared, "clear") {
        if (resources.targets.scene_targets().empty()) output_ = resources.targets.get(FrameTexture::output).target;
    }

    [[nodiscard]] bool runs_in(const FrameContext& /*frame*/) const override {
        return output_ || resources.storage.needs_reset();
    }

    void record(const FrameContext& frame) override {
        resources.storage.reset(frame.list, frame.index == 0);
        if (output_) frame.list.clear(output_->view);
    }

private:
    RenderTarget* output_ = nullptr;
};

} // namespace

void add_clear_pass(SceneResources& resources, Passes& passes) {
    passes.push_back(std::make_unique<ClearPass>(resources));
}

} // namespace frameproof
