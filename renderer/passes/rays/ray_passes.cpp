#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/passes/frame/fullscreen.h"
#include "renderer/passes/frame/pass_list.h"
#include "renderer/passes/frame/translate.h"
#include "renderer/passes/rays/ray_dispatch.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

/// A pixel shader over the whole of a target.
class ScreenStep {
public:
    /// With `over`, its premultiplied result is put over what the target holds.
    ScreenStep(Pass& pass, const BuiltinShader& shader, RenderTarget& target, bool over,
               const std::map<std::string, gpu::View>& views = {})
        : target_(target), pipeline_(pass.resources.context, pass.resources.context.shaders.builtin(shader),
                                     state_of(target, over), pass.name),
          tables_(pass.builtin_tables(pipeline_.program(), views)) {
        pass.writes(target.texture);
    }

    void record(const FrameContext& frame, D3D12_GPU_VIRTUAL_ADDRESS constants, bool clears = false) const {
        if (clears) frame.list.clear(target_.view);
        frame.list.set_targets({&target_.view, 1});
        pipeline_.bind(frame.list);
        tables_.bind(frame.list);
        frame.set_constants(pipeline_.program(), constants);
        FullscreenPipeline::draw(frame.list);
    }

private:
    static gpu::GraphicsState state_of(const RenderTarget& target, bool over) {
        gpu::GraphicsState state = state_for(&target.texture);
        if (over) apply_blend(state, Blend{.color = {BlendFactor::one, BlendFactor::inv_src_alpha}});
        return state;
    }

    RenderTarget& target_;
    FullscreenPipeline pipeline_;
    gpu::ResourceTables tables_;
};

/// Soft shadows need few pixels, so the rasteriser's cost stops growing with the picture.
Size visibility_size(const SceneResources& resources) {
    const Size picture = resources.targets.size();
    if (resources.settings.traces_paths()) return picture;
    constexpr double most_pixels = 512 * 512;
    const double scale = std::min(1.0, std::sqrt(most_pixels / static_cast<double>(picture.area())));
    return {static_cast<int>(std::ceil(picture.width * scale)), static_cast<int>(std::ceil(picture.height * scale))};
}

/// Traces how much of their light the ground or the surfaces in view get, into the texture NAME_visibility.
class VisibilityPass : public Pass {
public:
    VisibilityPass(SceneResources& shared, const TracedScene& scene, std::string label, const Macros& macros)
        : Pass(shared, std::move(label)), size_(visibility_size(resources)),
          rays_(*this, scene, {"visibility.hlsl", "trace_visibility", ShaderStage::compute, macros}, size_,
                resources.settings.traces_paths() ? std::clamp(resources.settings.samples / 4, 16, 256) : 16),
          denoise_(*this, {"ray_filters.hlsl", "denoise", ShaderStage::pixel, macros},
                   resources.storage.create(
                       name + "_visibility",
                       {.size = size_, .format = DXGI_FORMAT_R32G32B32A32_FLOAT, .render_target = true}),
                   false, rays_.results()) {}

    void record(const FrameContext& frame) override { denoise_.record(frame, rays_.record(frame)); }

private:
    Size size_;
    RayDispatch rays_;
    ScreenStep denoise_;
};

/// Darkens the background where the ground is in shadow, before the scene is drawn over it.
class GroundPass final : public VisibilityPass {
public:
    GroundPass(SceneResources& shared, const TracedScene& scene)
        : VisibilityPass(shared, scene, "ground", {{"GROUND", "1"}}) {
        BuiltinShader shader{"ray_filters.hlsl", "ground_shadow"};
        if (resources.settings.is_transparent()) shader.macros["FADES_AT_EDGES"] = "1";
        for (const SceneTarget& target : resources.targets.scene_targets())
            shadows_.emplace_back(*this, shader, target.color, true);
    }

    void record(const FrameContext& frame) override {
        VisibilityPass::record(frame);
        for (const ScreenStep& shadow : shadows_) shadow.record(frame, 0, !resources.settings.skybox);
    }

private:
    std::vector<ScreenStep> shadows_;
};

/// What glass shows where there is nothing behind it.
BuiltinShader path_shader(SceneResources& resources) {
    const Settings& settings = resources.settings;
    BuiltinShader shader{"path.hlsl", "trace_paths", ShaderStage::compute,
                         resources.targets.scene_targets().front().macros};
    if (settings.has_translucent_glass())
        shader.macros["TRANSLUCENT_GLASS"] = "1";
    else if (settings.skybox || settings.is_transparent())
        shader.macros["SEES_ENVIRONMENT"] = "1";
    // The tone map matters only to colours that are given as they are shown.
    const auto is_glass = [](const Material& material) { return material.transmission > 0; };
    if (resources.scene.fog.color.a == 0 && std::ranges::none_of(resources.scene.materials, is_glass))
        shader.macros = {{"SEES_ENVIRONMENT", "1"}};
    return shader;
}

/// Takes the place of the passes that rasterise the scene.
class PathPass final : public Pass {
public:
    PathPass(SceneResources& shared, const TracedScene& scene)
        : Pass(shared, "path"),
          rays_(*this, scene, path_shader(resources), resources.targets.size(), resources.settings.samples) {
        for (const SceneTarget& target : resources.targets.scene_targets()) {
            BuiltinShader shader{"ray_filters.hlsl", "average_paths", ShaderStage::pixel, target.macros};
            if (resources.settings.has_translucent_glass()) shader.macros["TRANSLUCENT_GLASS"] = "1";
            averages_.emplace_back(*this, shader, target.color, true, rays_.results());
        }
    }

    void record(const FrameContext& frame) override {
        const D3D12_GPU_VIRTUAL_ADDRESS constants = rays_.record(frame);
        for (const ScreenStep& average : averages_) average.record(frame, constants, !resources.draws_background());
    }

private:
    RayDispatch rays_;
    std::vector<ScreenStep> averages_;
};

void check_path_input(const SceneResources& resources) {
    const Scene& scene = resources.scene;
    const std::string file = to_utf8(scene.file);
    if (const Size size = resources.targets.size(); size.area() > limits::traced_pixels)
        throw InputError(format_text("{}x{} is more than the {} pixels that --renderer path takes", size.width,
                                     size.height, limits::traced_pixels));
    if (resources.targets.has(FrameTexture::depth))
        throw InputError(file, "it reads 'depth', which --renderer path does not fill");
    bool has_strokes = false;
    bool has_raster_state = false;
    for (const Batch& batch : resources.draws.batches()) {
        const Material& material = scene.materials[batch.part.material];
        if (material.shaders)
            throw InputError(file, format_text("--renderer path cannot run the custom material of {}",
                                               to_utf8(material.shaders->pixel.file)));
        const RenderState& state = material.state;
        has_strokes |= state.wireframe || scene.meshes[batch.part.mesh].topology != Topology::triangles;
        has_raster_state |=
            state.stencil || state.blend.value_or(Blend{}) != Blend{} || state.write_mask != 0xF || state.depth_compare;
    }
    if (has_strokes) tolerate(file, "--renderer path cannot draw its points, lines and wireframes", "leaves them out");
    if (has_raster_state)
        tolerate(file, "--renderer path cannot apply its stencil, depth, write mask and blend states", "ignores them");
}

} // namespace

void add_ray_passes(SceneResources& resources, Passes& passes) {
    const Settings& settings = resources.settings;
    const bool paths = resources.settings.traces_paths();
    if (!resources.shades() || !(paths || settings.ground || settings.occlusion)) return;
    if (paths && resources.draws.batches().empty() && !resources.scene.passes.empty())
        throw InputError(to_utf8(resources.scene.file), "it has no geometry for --renderer path");
    if (paths)
        check_path_input(resources);
    else if (has_user_materials(resources.scene))
        tolerate(to_utf8(resources.scene.file), "custom materials can take no part in --ground and --occlusion",
                 "leaves them out of those");

    auto owned = std::make_unique<TracedScene>(resources, paths);
    const TracedScene& scene = *owned;
    passes.push_back(std::move(owned));
    if (settings.ground) passes.push_back(std::make_unique<GroundPass>(resources, scene));
    if (paths)
        passes.push_back(std::make_unique<PathPass>(resources, scene));
    else if (settings.occlusion)
        passes.push_back(std::make_unique<VisibilityPass>(resources, scene, "occlusion", Macros{}));
}

} // namespace frameproof
