// The passes that start a frame, and those that turn what was drawn into its picture.
#include "renderer/passes/frame/fullscreen.h"
#include "renderer/passes/frame/pass.h"

#include <functional>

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

/// Whether a copy of the bytes is all that it takes.
bool has_same_bytes(const Picture& from, const Picture& to) {
    const FormatInfo& format = from.target->texture.format();
    return from.alpha == to.alpha && format.bytes == to.target->texture.format().bytes &&
           (from.encoded == to.encoded || format.bytes == 4);
}

/// Resolves a scene target's samples, and fills the frame's textures that later passes read.
class ResolvePass final : public StepPass {
public:
    ResolvePass(SceneResources& shared, const SceneTarget& target) : StepPass(shared, "resolve" + target.suffix) {
        FrameTargets& targets = resources.targets;
        const Picture drawn{&target.color, targets.drawn_alpha(), target.encoded};
        const Picture resolved = targets.resolved(target.scene_linear);
        if (target.color.texture.format().bytes > 4 && resolved.target != drawn.target)
            add_bounded_conversion(drawn, resolved);
        else if (resolved.target != drawn.target)
            add_step(drawn, resolved, &gpu::CommandList::resolve);

        const bool is_first = target.suffix.empty();
        const auto fill = [&](FrameTexture which, bool from_this_target) {
            if (!from_this_target || !targets.has(which)) return;
            const Picture wanted = targets.get(which);
            if (wanted.target == resolved.target) return;
            if (has_same_bytes(resolved, wanted))
                add_step(resolved, wanted, [](gpu::CommandList& list, auto& from, auto& to) { list.copy(from, to); });
            else
                steps.emplace_back(conversion(*this, resolved, wanted));
        };
        fill(FrameTexture::scene, !target.scene_linear);
        fill(FrameTexture::scene_linear, !target.scene_linear);
        fill(FrameTexture::output, is_first);
        if (is_first && targets.has(FrameTexture::depth) && targets.samples() > 1)
            steps.emplace_back(filter_step(*this, "first_sample", {&target.depth.texture},
                                           targets.get(FrameTexture::depth).target->view));
    }

private:
    void add_step(const Picture& from, const Picture& to,
                  const std::function<void(gpu::CommandList&, gpu::Texture&, gpu::Texture&)>& command) {
        reads(from.target->texture);
        writes(to.target->texture);
        steps.emplace_back(
            [=](const FrameContext& frame) { command(frame.list, from.target->texture, to.target->texture); });
    }

    // A full-screen pass is slow on the software device, so the plain background around the scene is only cleared.
    void add_bounded_conversion(const Picture& from, const Picture& to) {
        const FullscreenStep filter = conversion(*this, from, to);
        if (resources.draws_outside_bounds) {
            steps.emplace_back(filter);
            return;
        }
        steps.emplace_back([filter, to](const FrameContext& frame) {
            const glm::ivec4 covered =
                pixels_covered(frame.resources.draws.bounds(), frame.viewpoint, frame.resources.targets.size());
            const D3D12_RECT rectangle{covered[0], covered[1], covered[2], covered[3]};
            frame.list.clear(to.target->view);
            if (rectangle.left < rectangle.right && rectangle.top < rectangle.bottom) filter(frame, 0, &rectangle);
        });
    }
};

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

void add_clear_pass(SceneResources& resources, Passes& passes) {
    passes.push_back(std::make_unique<ClearPass>(resources));
}

void add_resolve_passes(SceneResources& resources, Passes& passes) {
    for (const SceneTarget& target : resources.targets.scene_targets())
        passes.push_back(std::make_unique<ResolvePass>(resources, target));
}

/// Averages a supersampled picture down to its size.
void add_downsample_pass(SceneResources& resources, Passes& passes) {
    const Settings& settings = resources.settings;
    Picture& picture = resources.targets.picture;
    if (picture.target->texture.shape().size == settings.size) return;
    const DXGI_FORMAT format =
        settings.bit_depth == 8 ? DXGI_FORMAT_R8G8B8A8_UNORM : picture.target->texture.shape().format;
    const Picture reduced{
        &resources.storage.create("picture", {.size = settings.size, .format = format, .render_target = true}),
        picture.alpha, settings.bit_depth != 32};
    auto pass = std::make_unique<StepPass>(resources, "supersample");
    pass->steps = {conversion(*pass, picture, reduced)};
    passes.push_back(std::move(pass));
    picture = reduced;
}

void add_readback_pass(SceneResources& resources, Passes& passes) {
    passes.push_back(std::make_unique<ReadbackPass>(resources));
}

} // namespace frameproof
