#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/passes/frame/fullscreen.h"
#include "renderer/passes/frame/pass_list.h"

namespace frameproof {
namespace {

SharedShader sky_shader(SceneResources& resources, Macros macros) {
    if (resources.settings.env == "none")
        throw InputError(to_utf8(resources.scene.file), "--skybox needs an environment; give --env a file or 'studio'");
    macros.merge(resources.environment.macros());
    if (!macros.contains("SCENE_LINEAR") && resources.settings.bit_depth != 16) macros["ROUND_TO_8_BITS"] = "1";
    return resources.context.shaders.builtin({"sky.hlsl", "pixel_main", ShaderStage::pixel, macros});
}

/// Fills the scene's target with the environment.
class SkyPass final : public Pass {
public:
    SkyPass(SceneResources& shared, const SceneTarget& target)
        : Pass(shared, "sky" + target.suffix), color_(target.color),
          pipeline_(resources.context, sky_shader(resources, target.macros), state_for(&color_.texture), name),
          tables_(builtin_tables(pipeline_.program(), {}, {{"panorama_sampler", {.wrap_v = Wrap::clamp}}})) {
        writes(color_.texture);
    }

    void record(const FrameContext& frame) override {
        frame.list.clear(color_.view);
        frame.list.set_targets({&color_.view, 1});
        pipeline_.bind(frame.list);
        tables_.bind(frame.list);
        frame.set_constants(pipeline_.program());
        FullscreenPipeline::draw(frame.list);
    }

private:
    RenderTarget& color_;
    FullscreenPipeline pipeline_;
    gpu::ResourceTables tables_;
};

} // namespace

void add_sky_passes(SceneResources& resources, Passes& passes) {
    if (!resources.shades() || !resources.settings.skybox) return;
    for (const SceneTarget& target : resources.targets.scene_targets())
        passes.push_back(std::make_unique<SkyPass>(resources, target));
}

} // namespace frameproof
