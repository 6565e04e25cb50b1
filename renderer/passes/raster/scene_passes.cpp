#include "renderer/passes/frame/pass_list.h"
#include "renderer/passes/raster/batch_drawer.h"

#include <algorithm>

namespace frameproof {
namespace {

/// The first batch that is drawn from back to front. It and all after it belong to the pass "blended".
auto first_sorted(const std::vector<const Batch*>& batches) {
    return std::ranges::find(batches, DrawClass::sorted, &Batch::kind);
}

class OpaquePass final : public Pass {
public:
    OpaquePass(SceneResources& shared, const SceneTarget& into)
        : Pass(shared, "opaque" + into.suffix), target(into),
          surfaces(*this, Purpose::picture, state_for(&target.color.texture, &target.depth.texture), target.macros) {
        writes(target.color.texture);
        writes(target.depth.texture);
    }

    void record(const FrameContext& frame) override {
        if (!resources.draws_background()) frame.list.clear(target.color.view);
        frame.list.clear(target.depth.view);
        surfaces.record(frame, {frame.batches.begin(), first_sorted(frame.batches)}, {&target.color.view, 1},
                        target.depth.view);
    }

    const SceneTarget& target;
    BatchDrawer surfaces;
};

/// Goes on with the opaque pass's pipelines and targets.
class BlendedPass final : public Pass {
public:
    explicit BlendedPass(OpaquePass& opaque)
        : Pass(opaque.resources, "blended" + opaque.target.suffix), opaque_(opaque) {
        inputs = opaque.inputs;
        outputs = opaque.outputs;
    }

    void record(const FrameContext& frame) override {
        const SceneTarget& target = opaque_.target;
        opaque_.surfaces.record(frame, {first_sorted(frame.batches), frame.batches.end()}, {&target.color.view, 1},
                                target.depth.view);
    }

private:
    OpaquePass& opaque_;
};

} // namespace

void add_scene_passes(SceneResources& resources, Passes& passes) {
    if (resources.settings.traces_paths()) return;
    for (const SceneTarget& target : resources.targets.scene_targets()) {
        auto* opaque =
            static_cast<OpaquePass*>(passes.emplace_back(std::make_unique<OpaquePass>(resources, target)).get());
        if (std::ranges::count(resources.draws.batches(), DrawClass::sorted, &Batch::kind) > 0)
            passes.push_back(std::make_unique<BlendedPass>(*opaque));
    }
}

} // namespace frameproof
