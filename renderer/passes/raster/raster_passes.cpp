#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/passes/frame/fullscreen.h"
#include "renderer/passes/frame/pass.h"
#include "renderer/passes/raster/batch_drawer.h"

#include <algorithm>

namespace frameproof {
namespace {

/// Draws the depth of what each shadow-casting light sees.
class ShadowPass final : public Pass {
public:
    ShadowPass(SceneResources& shared, gpu::Texture& maps)
        : Pass(shared, "shadows"), casters_(*this, Purpose::shadow, state_for(nullptr, &maps)) {
        writes(maps);
        for (int layer = 0; layer < maps.shape().layers; ++layer)
            layers_.push_back(resources.descriptors.target_view(maps, 0, layer));
    }

    void record(const FrameContext& frame) override {
        FrameContext from_light = frame;
        for (size_t layer = 0; layer < layers_.size(); ++layer) {
            from_light.look_from(frame.lights.shadow_views.at(layer));
            frame.list.clear(layers_[layer]);
            casters_.record(from_light, from_light.batches, {}, layers_[layer]);
        }
    }

private:
    std::vector<gpu::TargetView> layers_;
    BatchDrawer casters_;
};

/// Draws what transmissive materials see through themselves: the rest of the scene in linear light, with mip levels
/// for rough glass.
class BackdropPass final : public Pass {
public:
    BackdropPass(SceneResources& shared, const std::string& label, Purpose purpose, RenderTarget& depth)
        : Pass(shared, label), color_(resources.storage.create(label, {.size = resources.targets.size(),
                                                                       .format = DXGI_FORMAT_R16G16B16A16_FLOAT,
                                                                       .mips = mip_count(resources.targets.size()),
                                                                       .render_target = true})),
          depth_(depth), surfaces_(*this, purpose, state_for(&color_.texture, &depth.texture)) {
        writes(depth.texture);
        writes(color_.texture);
        for (int mip = 1; mip < color_.texture.shape().mips; ++mip)
            mips_.push_back(filter_step(*this, "blur_down", {&color_.texture, mip - 1},
                                        resources.descriptors.target_view(color_.texture, mip)));
    }

    void record(const FrameContext& frame) override {
        frame.list.clear(color_.view);
        frame.list.clear(depth_.view);
        surfaces_.record(frame, frame.batches, {&color_.view, 1}, depth_.view);
        for (const FullscreenStep& step : mips_) step(frame);
    }

private:
    RenderTarget& color_;
    RenderTarget& depth_;
    BatchDrawer surfaces_;
    std::vector<FullscreenStep> mips_;
};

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
        // Depth is needed only where this frame draws, and the background only where the last one did.
        const std::optional<D3D12_RECT> covered = covered_part(frame);
        if (!resources.draws_background()) frame.list.clear(target.color.view, covered ? last_covered_ : std::nullopt);
        frame.list.clear(target.depth.view, covered);
        last_covered_ = covered;
        surfaces.record(frame, {frame.batches.begin(), first_sorted(frame.batches)}, {&target.color.view, 1},
                        target.depth.view);
    }

    const SceneTarget& target;
    BatchDrawer surfaces;

private:
    /// None if the whole target counts. A device with no fast clear takes longer to clear it than to draw a model.
    [[nodiscard]] std::optional<D3D12_RECT> covered_part(const FrameContext& frame) const {
        if (resources.draws_outside_bounds || target.depth.texture.shape().sampled || frame.queries.measures())
            return std::nullopt;
        const glm::ivec4 sides = pixels_covered(resources.draws, frame.viewpoint, resources.targets.size());
        return D3D12_RECT{sides[0], sides[1], sides[2], sides[3]};
    }

    std::optional<D3D12_RECT> last_covered_;
};

/// Goes on with the opaque pass's pipelines and targets.
class BlendedPass final : public Pass {
public:
    explicit BlendedPass(OpaquePass& opaque)
        : Pass(opaque.resources, "blended" + opaque.target.suffix), opaque_(opaque) {
        accesses = opaque.accesses;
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

void add_shadow_pass(SceneResources& resources, Passes& passes) {
    const Lights& lights = resources.lights;
    if (!resources.shades() || resources.settings.traces_paths() || lights.shadow_count() == 0) return;
    const gpu::TextureDesc maps{.size = {lights.shadow_side(), lights.shadow_side()},
                                .format = DXGI_FORMAT_D32_FLOAT,
                                .shape = TextureShape::array,
                                .layers = lights.shadow_count()};
    passes.push_back(std::make_unique<ShadowPass>(resources, resources.storage.create("shadow_maps", maps).texture));
}

void add_sky_passes(SceneResources& resources, Passes& passes) {
    if (!resources.shades() || !resources.settings.skybox) return;
    if (resources.settings.env == "none")
        throw InputError(to_utf8(resources.scene.file), "--skybox needs an environment; give --env a file or 'studio'");
    for (const SceneTarget& target : resources.targets.scene_targets()) {
        BuiltinShader shader{"sky.hlsl", "pixel_main", ShaderStage::pixel, target.macros};
        shader.macros.merge(resources.environment.macros());
        if (!target.scene_linear && resources.settings.bit_depth != 16) shader.macros["ROUND_TO_8_BITS"] = "1";
        auto pass = std::make_unique<StepPass>(resources, "sky" + target.suffix);
        pass->steps = {[view = target.color.view](const FrameContext& frame) { frame.list.clear(view); },
                       FullscreenStep(*pass, shader, target.color.view)};
        passes.push_back(std::move(pass));
    }
}

void add_backdrop_passes(SceneResources& resources, Passes& passes) {
    const auto is_glass = [&](const Batch& batch) {
        return resources.scene.materials[batch.part.material].transmission > 0;
    };
    if (!resources.shades() || resources.settings.traces_paths() ||
        std::ranges::none_of(resources.draws.batches(), is_glass))
        return;
    if (resources.scene.conventions.encoded_output && has_user_materials(resources.scene))
        throw InputError(to_utf8(resources.scene.file),
                         "glass cannot show custom materials that have 'encoded_output'");
    gpu::TextureDesc desc = resources.targets.depth_desc();
    desc.samples = 1;
    desc.sampled = false;
    RenderTarget& depth = resources.storage.create("backdrop_depth", desc);
    passes.push_back(std::make_unique<BackdropPass>(resources, "backdrop", Purpose::backdrop, depth));
    if (has_user_materials(resources.scene))
        passes.push_back(std::make_unique<BackdropPass>(resources, "custom_backdrop", Purpose::custom_backdrop, depth));
}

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
