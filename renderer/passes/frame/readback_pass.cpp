#include "renderer/passes/frame/pass_list.h"

namespace frameproof {
namespace {

/// Copies the picture, and then each output, to the frame's readback buffers.
class ReadbackPass final : public Pass {
public:
    explicit ReadbackPass(SceneResources& shared) : Pass(shared, "readback", PassKind::readback) {
        reads(resources.targets.picture.target->texture);
        for (const NamedOutput& output : resources.outputs) reads(gpu::resource_of(output.view));
    }

    [[nodiscard]] bool runs_in(const FrameContext& frame) const override { return frame.readbacks != nullptr; }

    void record(const FrameContext& frame) override {
        if (frame.readbacks->empty()) create_buffers(*frame.readbacks);
        for (gpu::Readback& readback : *frame.readbacks) readback.record(frame.list);
    }

private:
    void create_buffers(std::deque<gpu::Readback>& readbacks) const {
        gpu::Device& device = resources.context.device;
        readbacks.emplace_back(device, resources.targets.picture.target->texture, 0);
        for (const NamedOutput& output : resources.outputs) {
            if (const auto* texture = std::get_if<gpu::TextureView>(&output.view))
                readbacks.emplace_back(device, *texture->texture, texture->mip.value_or(0));
            else
                readbacks.emplace_back(device, *std::get<gpu::BufferView>(output.view).buffer);
        }
    }
};

} // namespace

void add_readback_pass(SceneResources& resources, Passes& passes) {
    passes.push_back(std::make_unique<ReadbackPass>(resources));
}

} // namespace frameproof
