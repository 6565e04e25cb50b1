#include "renderer/passes/raster/batch_drawer.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/parallel.h"
#include "renderer/passes/frame/translate.h"
#include "renderer/passes/raster/material_variant.h"
#include "renderer/passes/user/user_tables.h"

#include <cmath>
#include <set>
#include <utility>

namespace frameproof {
namespace {

void compile_on_all_cores(ShaderLibrary& library, std::span<const MaterialVariant> variants) {
    std::set<BuiltinShader> wanted;
    for (const MaterialVariant& variant : variants) {
        wanted.insert(variant.vertex);
        if (variant.pixel) wanted.insert(*variant.pixel);
    }
    const std::vector<BuiltinShader> shaders(wanted.begin(), wanted.end());
    parallel_for(shaders.size(), [&](size_t index) { library.builtin(shaders[index]); });
}

/// The software device takes about as long to compile a material's shader as to draw four million pixels with it.
bool compiling_outweighs_drawing(const Settings& settings) {
    const double pixels = static_cast<double>(settings.size.area()) * settings.supersample * settings.supersample;
    return pixels * settings.frame_count() <= 8e6;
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
    : pass_(pass), resources_(pass.resources), purpose_(purpose),
      conventions_(purpose == Purpose::shadow ? Conventions{} : resources_.scene.conventions),
      target_state_(std::move(target_state)), culled_meshes_(meshes_to_cull(resources_)),
      line_width_(purpose == Purpose::picture ? resources_.targets.size().width / resources_.settings.size.width : 1) {
    SceneResources& resources = resources_;
    Macros lighting = resources.lights.macros();
    lighting.merge(resources.environment.macros());
    if (purpose == Purpose::picture && resources.storage.find("custom_backdrop")) lighting["CUSTOM_BACKDROP"] = "1";
    if (conventions_.left_handed) lighting["LEFT_HANDED"] = "1";
    if (resources.storage.find("occlusion_visibility")) lighting["TRACED_OCCLUSION"] = "1";
    std::vector<Surface*> builtins;
    std::vector<MaterialVariant> variants;
    for (const Batch& batch : resources.draws.batches()) {
        const Material& material = resources.scene.materials[batch.part.material];
        const Key key = key_of(batch);
        if (!is_drawn(material) || surfaces_.contains(key)) continue;
        Surface& surface = surfaces_[key];
        surface.material = &material;
        surface.topology = primitive_topology(key.second.topology);
        surface.state = state_of(material, key.second);
        if (material.shaders && resources.shades()) {
            assemble_user(surface, *material.shaders);
            continue;
        }
        surface.name = format_text("{}: material {}", to_utf8(resources.scene.file), key.first.index);
        MaterialVariant variant(resources.scene, resources.settings, material, key.second, purpose, lighting);
        if (variant.pixel) variant.pixel->macros.insert(target_macros.begin(), target_macros.end());
        builtins.push_back(&surface);
        variants.push_back(std::move(variant));
    }
    if (resources.context.favors_first_frame() && compiling_outweighs_drawing(resources.settings))
        merge_variants(variants);
    compile_on_all_cores(resources.context.shaders, variants);
    for (size_t index = 0; index < builtins.size(); ++index) assemble_builtin(*builtins[index], variants[index]);
    const size_t known_pipelines = resources.context.pipelines.size();
    for (const Batch& batch : resources.draws.batches())
        if (const auto found = surfaces_.find(key_of(batch)); found != surfaces_.end()) {
            pipeline(found->second, batch.mirrored);
            if (!is_culled(batch)) resources.geometry.upload(resources.uploads, batch.part.mesh);
        }
    needs_warm_up_ = resources.context.pipelines.size() > known_pipelines + 1;
}

bool BatchDrawer::Surface::draws_points_or_lines() const {
    return state.rasterizer.FillMode == D3D12_FILL_MODE_WIREFRAME ||
           (state.topology != D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE &&
            !(user_geometry && user_geometry->makes_primitives()));
}

BatchDrawer::Key BatchDrawer::key_of(const Batch& batch) const {
    return {batch.part.material, traits_of(resources_.scene.meshes[batch.part.mesh])};
}

bool BatchDrawer::is_drawn(const Material& material) const {
    if (purpose_ == Purpose::shadow) return casts_shadow(material);
    return purpose_ == Purpose::picture || material.transmission == 0;
}

// A user's vertex shader sees every vertex. Shadows would multiply the upload memory by the number of lights.
bool BatchDrawer::is_culled(const Batch& batch) const {
    const Material& material = resources_.scene.materials[batch.part.material];
    return culled_meshes_[batch.part.mesh.index] && purpose_ != Purpose::shadow && is_drawn(material) && !batch.shape &&
           !material.shaders && !material.state.wireframe;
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
    apply_state(state, wanted, conventions_);
    state.topology = topology_type(primitive_topology(mesh.topology));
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
    for (const SignatureElement& input : stages.front()->inputs)
        if (!gpu::is_generated(input)) surface.state.inputs.push_back(mesh_input(input, surface.name));

    std::map<std::string, gpu::View> views;
    std::map<std::string, Sampler> samplers;
    for (size_t index = 0; index < variant.textures.size(); ++index) {
        gpu::Texture& texture =
            resources_.texture(variant.textures[index].texture, variant.textures[index].is_color, true);
        if (texture.format().is_integer() || gpu::natural_dimension(texture.shape()) != D3D_SRV_DIMENSION_TEXTURE2D)
            throw InputError(surface.name, format_text("'{}' {}, and cannot be a map", texture.name(),
                                                       texture.format().is_integer() ? "holds integers"
                                                                                     : "is not a plain 2D texture"));
        views[format_text("map{}", index)] = gpu::TextureView{&texture};
    }
    for (size_t index = 0; index < variant.samplers.size(); ++index)
        samplers[format_text("sampler{}", index)] = variant.samplers[index];
    surface.tables = pass_.builtin_tables(*surface.program, views, samplers);
}

void BatchDrawer::assemble_user(Surface& surface, const MaterialShaders& shaders) {
    surface.name = to_utf8(shaders.pixel.file);
    size_t vertices = 0;
    for (const Batch& batch : resources_.draws.batches())
        if (&resources_.scene.materials[batch.part.material] == surface.material)
            vertices = std::max(vertices, resources_.scene.meshes[batch.part.mesh].vertices.positions.size());
    const UserGeometry& geometry = surface.user_geometry.emplace(pass_, shaders.geometry, true, vertices);
    const SharedShader pixel = resources_.compile(shaders.pixel, ShaderStage::pixel);
    fit_pixel_outputs(surface.state, *pixel, surface.material->state.blend, surface.name);
    surface.program = resources_.context.pipelines.program(geometry.stages_with(pixel), surface.name);
    surface.topology = geometry.fit(surface.state, surface.topology);
    surface.tables = bind_user_tables(pass_, *surface.program, shaders.bindings, UserSlot::material);
    surface.user_constants.emplace(pass_, *surface.program, shaders.bindings);
}

ID3D12PipelineState* BatchDrawer::pipeline(Surface& surface, bool mirrored) {
    gpu::Pipeline& made = surface.pipelines.at(mirrored ? 1 : 0);
    if (!made) {
        surface.state.rasterizer.FrontCounterClockwise = mirrored == conventions_.left_handed;
        made = resources_.context.pipelines.graphics(surface.program, surface.state, surface.name);
    }
    return made.Get();
}

void BatchDrawer::record(const FrameContext& frame, std::span<const Batch* const> batches,
                         std::span<const gpu::TargetView> colors, const gpu::TargetView& depth) {
    if (std::exchange(needs_warm_up_, false)) warm_up_pipelines(frame, batches, colors, depth);
    std::vector<CulledBatches::Request> requests;
    for (const Batch* batch : batches)
        if (is_culled(*batch) && !frame.queries.measures())
            requests.push_back(
                {batch, &surfaces_.at(key_of(*batch)).state, batch->mirrored == conventions_.left_handed});
    record_draws(frame, batches, colors, depth,
                 requests.empty() ? CulledBatches() : CulledBatches(frame, requests, *depth.texture));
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
        record_draws(frame.on(list), {&firsts[index], 1}, colors, depth, {});
    });
}

void BatchDrawer::record_draws(const FrameContext& frame, std::span<const Batch* const> batches,
                               std::span<const gpu::TargetView> colors, const gpu::TargetView& depth,
                               const CulledBatches& culled) {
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
        last = nullptr;
        if (culled.draw(frame.list, *batch)) continue;
        if (const int width = line_width(*surface); width > 1)
            draw_widened(frame, *surface, *batch, width);
        else
            draw(frame, *surface, *batch);
        last = batch;
    }
}

void BatchDrawer::bind(const FrameContext& frame, const Surface& surface) const {
    const Material& material = *surface.material;
    surface.tables.bind(frame.list);
    frame.list->IASetPrimitiveTopology(surface.topology);
    if (material.state.stencil) frame.list->OMSetStencilRef(material.state.stencil->reference);
    if (material.state.blend) frame.list->OMSetBlendFactor(&material.blend_constant.r);
    if (surface.user_geometry) surface.user_geometry->bind_buffers(frame.list);
    if (surface.user_constants) {
        surface.user_constants->set(frame, resources_.targets.size());
        return;
    }
    const hlsl::MaterialConstants constants =
        material_constants(resources_.draws.pose().animated(material), frame.time);
    frame.set_constants(*surface.program, frame.list.upload().push(&constants, sizeof constants));
}

int BatchDrawer::line_width(const Surface& surface) const {
    if (!surface.draws_points_or_lines()) return 1;
    if (surface.topology != D3D_PRIMITIVE_TOPOLOGY_POINTLIST || purpose_ != Purpose::picture) return line_width_;
    return static_cast<int>(std::lround(line_width_ * resources_.settings.point_size));
}

// Direct3D's points and lines are one pixel wide, so supersampling would fade them. Copies side by side make up the
// width that they have in the picture.
void BatchDrawer::draw_widened(const FrameContext& frame, const Surface& surface, const Batch& batch, int width) const {
    const float middle = static_cast<float>(width - 1) / 2;
    for (int y = 0; y < width; ++y)
        for (int x = 0; x < width; ++x) {
            frame.list.shift_viewport(static_cast<float>(x) - middle, static_cast<float>(y) - middle);
            draw(frame, surface, batch);
        }
    frame.list.shift_viewport(0, 0);
}

void BatchDrawer::draw(const FrameContext& frame, const Surface& surface, const Batch& batch) const {
    if (surface.user_constants)
        surface.user_constants->draw(frame, resources_.targets.size(), batch);
    else
        resources_.geometry.draw(frame.list, batch, batch.first, batch.count);
}

} // namespace frameproof
