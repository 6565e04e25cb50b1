#include "renderer/passes/batch_drawer.h"

#include "renderer/core/workers.h"
#include "renderer/passes/translate.h"
#include "renderer/passes/user_pass.h"
#include "renderer/passes/user_tables.h"

#include <set>
#include <utility>

namespace frameproof {
namespace {

void compile_on_all_cores(ShaderLibrary& library, const std::set<BuiltinShader>& wanted) {
    const std::vector<BuiltinShader> shaders(wanted.begin(), wanted.end());
    parallel_for(shaders.size(), [&](size_t index) { library.builtin(shaders[index]); });
}

bool draws_strokes(const gpu::GraphicsState& state) {
    return state.topology != D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE ||
           state.rasterizer.FillMode == D3D12_FILL_MODE_WIREFRAME;
}

bool writes_depth(const gpu::GraphicsState& state) {
    return state.depth_stencil.DepthWriteMask != D3D12_DEPTH_WRITE_MASK_ZERO ||
           state.depth_stencil.StencilWriteMask != 0;
}

/// A blend that still covers or filters what lies behind, but adds nothing.
Blend without_own_color(const std::optional<Blend>& blend) {
    using enum BlendFactor;
    Blend black = blend.value_or(Blend{{one, zero}, {one, zero}});
    if (black.color.source != dest_color) black.color.source = zero;
    return black;
}

} // namespace

BatchDrawer::BatchDrawer(Pass& pass, Purpose purpose, gpu::GraphicsState target_state, const Macros& target_macros)
    : pass_(pass), resources_(pass.resources), purpose_(purpose), target_state_(std::move(target_state)),
      stroke_width_(purpose == Purpose::picture ? resources_.targets.size().width / resources_.settings.size.width
                                                : 1) {
    SceneResources& resources = resources_;
    Macros lighting = resources.lights.macros();
    lighting.merge(resources.environment.macros());
    if (purpose == Purpose::picture && resources.storage.find("custom_backdrop")) lighting["CUSTOM_BACKDROP"] = "1";
    std::vector<std::pair<Surface*, MaterialVariant>> builtins;
    std::set<BuiltinShader> shaders;
    for (const Batch& batch : resources.draws.batches()) {
        const Material& material = resources.scene.materials[batch.part.material];
        const Key key = key_of(batch);
        if (!takes_part(material) || surfaces_.contains(key)) continue;
        Surface& surface = surfaces_[key];
        surface.material = &material;
        surface.state = state_of(material, key.second);
        if (material.shaders && resources.shades()) {
            assemble_user(surface, *material.shaders);
            continue;
        }
        surface.name = format_text("{}: material {}", to_utf8(resources.scene.file), key.first.index);
        MaterialVariant variant(resources.scene, resources.settings, material, key.second, purpose, lighting);
        if (variant.pixel) variant.pixel->macros.insert(target_macros.begin(), target_macros.end());
        shaders.insert(variant.vertex);
        if (variant.pixel) shaders.insert(*variant.pixel);
        builtins.emplace_back(&surface, variant);
    }
    compile_on_all_cores(resources.context.shaders, shaders);
    for (const auto& [surface, variant] : builtins) assemble_builtin(*surface, variant);
    const size_t known_pipelines = resources.context.pipelines.size();
    for (const Batch& batch : resources.draws.batches())
        if (const auto found = surfaces_.find(key_of(batch)); found != surfaces_.end())
            pipeline(found->second, batch.mirrored);
    needs_warm_up_ = resources.context.pipelines.size() > known_pipelines + 1;
}

BatchDrawer::Key BatchDrawer::key_of(const Batch& batch) const {
    return {batch.part.material, traits_of(resources_.scene.meshes[batch.part.mesh])};
}

bool BatchDrawer::takes_part(const Material& material) const {
    if (purpose_ == Purpose::shadow) return casts_shadow(material);
    return purpose_ == Purpose::picture || material.transmission == 0;
}

gpu::GraphicsState BatchDrawer::state_of(const Material& material, MeshTraits mesh) const {
    RenderState wanted = material.state;
    if (purpose_ == Purpose::shadow) wanted = {.cull = Cull::none, .wireframe = wanted.wireframe};
    if (!resources_.shades() && wanted.blend) {
        wanted.blend.reset();
        wanted.depth_write = true;
    }
    if (purpose_ == (material.shaders ? Purpose::backdrop : Purpose::custom_backdrop))
        wanted.blend = without_own_color(wanted.blend);
    gpu::GraphicsState state = target_state_;
    apply_state(state, wanted);
    state.topology = topology_type(mesh.topology);
    // Lines are then quads, whose edges MSAA smooths like any other.
    state.rasterizer.MultisampleEnable = state.samples > 1;
    if (purpose_ == Purpose::shadow) state.rasterizer.SlopeScaledDepthBias = 1.5F;
    return state;
}

void BatchDrawer::assemble_builtin(Surface& surface, const MaterialVariant& variant) {
    RenderContext& context = resources_.context;
    std::vector stages{context.shaders.builtin(variant.vertex)};
    if (variant.pixel) stages.push_back(context.shaders.builtin(*variant.pixel));
    if (surface.state.blend.BlendEnable)
        fit_pixel_outputs(surface.state, *stages.back(), surface.material->state.blend, surface.name);
    surface.program = context.pipelines.program(stages, surface.name);
    surface.state.inputs = input_layout(*stages.front(), surface.name);

    std::map<std::string, gpu::View> views;
    std::map<std::string, Sampler> samplers;
    for (size_t index = 0; index < variant.textures.size(); ++index) {
        gpu::Texture& texture = resources_.texture(variant.textures[index].texture, variant.textures[index].is_color);
        if (texture.format().is_integer())
            throw InputError(
                format_text("{}: the target '{}' holds integers, and cannot be a map", surface.name, texture.name()));
        views[format_text("map{}", index)] = gpu::TextureView{&texture};
    }
    for (size_t index = 0; index < variant.samplers.size(); ++index)
        samplers[format_text("sampler{}", index)] = variant.samplers[index];
    surface.tables = pass_.builtin_tables(*surface.program, views, samplers);
}

void BatchDrawer::assemble_user(Surface& surface, const MaterialShaders& shaders) {
    RenderContext& context = resources_.context;
    surface.name = to_utf8(shaders.pixel.file);
    const auto vertex = context.shaders.user(shaders.vertex, ShaderStage::vertex, resources_.settings);
    const auto pixel = context.shaders.user(shaders.pixel, ShaderStage::pixel, resources_.settings);
    const auto is_position = [](const SignatureElement& output) { return output.semantic == "sv_position"; };
    if (std::none_of(vertex->outputs.begin(), vertex->outputs.end(), is_position))
        throw InputError(format_text("{}: the vertex shader does not write SV_Position", to_utf8(shaders.vertex.file)));
    fit_pixel_outputs(surface.state, *pixel, surface.material->state.blend, surface.name);
    surface.program = context.pipelines.program({vertex, pixel}, surface.name);
    surface.state.inputs = input_layout(*vertex, to_utf8(shaders.vertex.file));
    surface.tables = pass_.uses(bind_user_tables(resources_, *surface.program, shaders.bindings, UserSlot::material));
    surface.user_constants.emplace(*surface.program, shaders.bindings);
}

ID3D12PipelineState* BatchDrawer::pipeline(Surface& surface, bool mirrored) {
    gpu::Pipeline& made = surface.pipelines.at(mirrored ? 1 : 0);
    if (!made) {
        surface.state.rasterizer.FrontCounterClockwise = !mirrored;
        made = resources_.context.pipelines.graphics(surface.program, surface.state, surface.name);
    }
    return made.Get();
}

void BatchDrawer::record(const FrameContext& frame, std::span<const Batch* const> batches,
                         std::span<const gpu::TargetView> colors, const gpu::TargetView& depth) {
    if (std::exchange(needs_warm_up_, false)) warm_up_pipelines(frame, batches, colors, depth);
    record_draws(frame, batches, colors, depth);
}

// vkd3d compiles a pipeline when its first draw is recorded. One draw with each, recorded on all cores, spares the
// frame from compiling them one by one.
void BatchDrawer::warm_up_pipelines(const FrameContext& frame, std::span<const Batch* const> batches,
                                    std::span<const gpu::TargetView> colors, const gpu::TargetView& depth) {
    std::set<ID3D12PipelineState*> seen;
    std::vector<const Batch*> firsts;
    for (const Batch* batch : batches)
        if (const auto found = surfaces_.find(key_of(*batch));
            found != surfaces_.end() && seen.insert(pipeline(found->second, batch->mirrored)).second)
            firsts.push_back(batch);
    parallel_for(firsts.size(), [&](size_t index) {
        gpu::CommandList list(resources_.context.device, gpu::CommandList::Use::warm_up);
        record_draws(frame.on(list), {&firsts[index], 1}, colors, depth);
    });
}

void BatchDrawer::record_draws(const FrameContext& frame, std::span<const Batch* const> batches,
                               std::span<const gpu::TargetView> colors, const gpu::TargetView& depth) {
    // Batches come sorted, so most of them find what they need already set.
    const Batch* last = nullptr;
    Surface* surface = nullptr;
    ID3D12PipelineState* bound_pipeline = nullptr;
    for (const Batch* batch : batches) {
        const bool same_mesh = last && last->part.mesh == batch->part.mesh && last->shape == batch->shape;
        if (!same_mesh || last->part.material != batch->part.material) {
            const auto found = surfaces_.find(key_of(*batch));
            if (found == surfaces_.end()) continue;
            if (const bool writes = writes_depth(found->second.state);
                !surface || writes != writes_depth(surface->state))
                frame.list.set_targets(colors, &depth, writes);
            if (!surface || surface->program != found->second.program) found->second.program->bind(frame.list);
            if (surface != &found->second) bind(frame, found->second);
            surface = &found->second;
        }
        if (ID3D12PipelineState* wanted = pipeline(*surface, batch->mirrored); wanted != bound_pipeline)
            frame.list->SetPipelineState(bound_pipeline = wanted);
        if (!same_mesh) resources_.geometry.bind(frame.list, *batch);
        if (stroke_width_ > 1 && draws_strokes(surface->state))
            draw_widened(frame, *surface, *batch);
        else
            draw(frame, *surface, *batch);
        last = batch;
    }
}

void BatchDrawer::bind(const FrameContext& frame, const Surface& surface) const {
    const Material& material = *surface.material;
    surface.tables.bind(frame.list);
    if (material.state.stencil) frame.list->OMSetStencilRef(material.state.stencil->reference);
    if (material.state.blend) frame.list->OMSetBlendFactor(&material.blend_constant.r);
    if (surface.user_constants) {
        surface.user_constants->set(frame, resources_.targets.size());
        return;
    }
    const hlsl::MaterialConstants constants = material_constants(material, frame.time);
    frame.set_constants(*surface.program, frame.list.upload().push(&constants, sizeof constants));
}

// Direct3D's points and lines are one pixel wide, so supersampling would fade them. Copies side by side make up the
// width of one pixel of the picture.
void BatchDrawer::draw_widened(const FrameContext& frame, const Surface& surface, const Batch& batch) const {
    const float middle = static_cast<float>(stroke_width_ - 1) / 2;
    for (int y = 0; y < stroke_width_; ++y)
        for (int x = 0; x < stroke_width_; ++x) {
            frame.list.shift_viewport(static_cast<float>(x) - middle, static_cast<float>(y) - middle);
            draw(frame, surface, batch);
        }
    frame.list.shift_viewport(0, 0);
}

void BatchDrawer::draw(const FrameContext& frame, const Surface& surface, const Batch& batch) const {
    if (!surface.user_constants || !surface.user_constants->per_object()) {
        resources_.geometry.draw(frame.list, batch, batch.first, batch.count);
        return;
    }
    for (uint32_t instance = batch.first; instance < batch.first + batch.count; ++instance) {
        surface.user_constants->set(frame, resources_.targets.size(), resources_.draws.instances()[instance].matrix());
        resources_.geometry.draw(frame.list, batch, instance, 1);
    }
}

} // namespace frameproof
