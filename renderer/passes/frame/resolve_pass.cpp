#include "renderer/passes/frame/fullscreen.h"
#include "renderer/passes/frame/pass_list.h"

#include <functional>

namespace frameproof {
namespace {

/// Whether a copy of the bytes is all that it takes.
bool has_same_bytes(const Picture& from, const Picture& to) {
    const FormatInfo& format = from.target->texture.format();
    return from.alpha == to.alpha && format.bytes == to.target->texture.format().bytes &&
           (from.encoded == to.encoded || format.bytes == 4);
}

/// Resolves a scene target's samples, and fills the frame's textures that later passes read.
class ResolvePass final : public Pass {
public:
    ResolvePass(SceneResources& shared, const SceneTarget& target) : Pass(shared, "resolve" + target.suffix) {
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
                add_filter(conversion(*this, resolved, wanted));
        };
        fill(FrameTexture::scene, !target.scene_linear);
        fill(FrameTexture::scene_linear, !target.scene_linear);
        fill(FrameTexture::output, is_first);
        if (is_first && targets.has(FrameTexture::depth) && targets.samples() > 1)
            add_filter({*this, "first_sample", {&target.depth.texture}, targets.get(FrameTexture::depth).target->view});
    }

    [[nodiscard]] bool runs_in(const FrameContext& /*frame*/) const override { return !steps_.empty(); }

    void record(const FrameContext& frame) override {
        for (const auto& step : steps_) step(frame);
    }

private:
    void add_step(const Picture& from, const Picture& to,
                  const std::function<void(gpu::CommandList&, gpu::Texture&, gpu::Texture&)>& command) {
        reads(from.target->texture);
        writes(to.target->texture);
        steps_.emplace_back(
            [=](const FrameContext& frame) { command(frame.list, from.target->texture, to.target->texture); });
    }

    void add_filter(const FilterStep& filter) {
        steps_.emplace_back([filter](const FrameContext& frame) { filter.record(frame.list); });
    }

    // A full-screen pass is dear on the software device, so the plain background around the scene is only cleared.
    void add_bounded_conversion(const Picture& from, const Picture& to) {
        const FilterStep filter = conversion(*this, from, to);
        if (resources.draws_anywhere) return add_filter(filter);
        steps_.emplace_back([filter, to](const FrameContext& frame) {
            const glm::ivec4 covered =
                pixels_covered(frame.resources.draws.bounds(), frame.viewpoint, frame.resources.targets.size());
            const D3D12_RECT rectangle{covered[0], covered[1], covered[2], covered[3]};
            frame.list.clear(to.target->view);
            if (rectangle.left < rectangle.right && rectangle.top < rectangle.bottom)
                filter.record(frame.list, &rectangle);
        });
    }

    std::vector<std::function<void(const FrameContext&)>> steps_;
};

} // namespace

void add_resolve_passes(SceneResources& resources, Passes& passes) {
    for (const SceneTarget& target : resources.targets.scene_targets())
        passes.push_back(std::make_unique<ResolvePass>(resources, target));
}

} // namespace frameproof
