#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/values.h"
#include "renderer/passes/frame/fullscreen.h"
#include "renderer/passes/frame/pass.h"
#include "renderer/passes/frame/translate.h"
#include "renderer/passes/user/user_constants.h"
#include "renderer/passes/user/user_pipeline.h"
#include "renderer/passes/user/user_tables.h"

#include <algorithm>

namespace frameproof {
namespace {

/// A user's compute shader, dispatched once for each iteration.
class ComputePass final : public Pass {
public:
    ComputePass(SceneResources& shared, const UserPass& pass, UserSlot when)
        : Pass(shared, pass.name, PassKind::user), pass_(pass) {
        gpu::PipelineCache& pipelines = resources.context.pipelines;
        const std::string file = to_utf8(pass.shader->file);
        program_ = pipelines.program({resources.compile(*pass.shader, ShaderStage::compute)}, file);
        pipeline_ = pipelines.compute(program_, file);
        for (int iteration = 0; iteration < pass.repeat; ++iteration) {
            declared_iteration = iteration;
            Dispatch& dispatch =
                dispatches_.emplace_back(Dispatch{bind_user_tables(*this, *program_, pass.bindings, when, iteration),
                                                  {*this, *program_, pass.bindings, iteration},
                                                  resources.targets.size()});
            choose_groups(dispatch, iteration);
        }
    }

    void record(const FrameContext& frame) override {
        gpu::CommandList& list = frame.list;
        list->SetPipelineState(pipeline_.Get());
        program_->bind(list);
        for (const Dispatch& dispatch : dispatches_) {
            dispatch.tables.bind(list);
            dispatch.constants.set(frame, dispatch.resolution);
            if (dispatch.arguments)
                list.dispatch(resources.context.pipelines.dispatch_signature(), *dispatch.arguments, dispatch.offset);
            else
                list.dispatch(dispatch.groups.x, dispatch.groups.y, dispatch.groups.z);
        }
    }

private:
    struct Dispatch {
        gpu::ResourceTables tables;
        UserConstants constants;
        Size resolution;
        glm::uvec3 groups{1};
        gpu::Buffer* arguments = nullptr; // in place of the groups
        uint64_t offset = 0;
    };

    [[noreturn]] void refuse(std::string_view cause) const { throw InputError(pass_.bindings.where, cause); }

    void choose_groups(Dispatch& dispatch, int iteration) {
        std::optional<glm::uvec3> threads = pass_.threads;
        for (const gpu::View& view : dispatch.tables.views()) {
            const auto* written = std::get_if<gpu::TextureView>(&view);
            if (!written || !written->writable) continue;
            dispatch.resolution = written->texture->mip_size(*written->mip);
            if (!threads)
                threads = {dispatch.resolution.width, dispatch.resolution.height,
                           written->texture->slices(*written->mip)};
            break;
        }
        if (pass_.indirect) return find_arguments(dispatch, iteration);
        if (!pass_.groups && !threads) refuse("the shader writes no texture, so the pass needs 'threads' or 'groups'");
        const auto [x, y, z] = program_->stages().front()->group_size;
        const glm::uvec3 groups = dispatch.groups =
            pass_.groups ? *pass_.groups : (*threads - 1U) / glm::uvec3(x, y, z) + 1U;
        if (std::max({groups.x, groups.y, groups.z}) > D3D12_CS_DISPATCH_MAX_THREAD_GROUPS_PER_DIMENSION)
            refuse(format_text("it needs {}x{}x{} groups; the limit is 65535 along each axis", groups.x, groups.y,
                               groups.z));
    }

    void find_arguments(Dispatch& dispatch, int iteration) {
        const ResourceView& view = *pass_.indirect;
        const auto* id = std::get_if<Id<Buffer>>(&view.resource(iteration));
        if (!id || view.mip || view.layer || view.previous) refuse("'indirect' takes a buffer, and perhaps an offset");
        gpu::Buffer& arguments = resources.storage.buffer(*id);
        const int offset = view.advanced(view.offset, iteration).value_or(0);
        if (offset < 0 || offset % 4 != 0 || offset + sizeof(D3D12_DISPATCH_ARGUMENTS) > arguments.size())
            refuse(format_text(
                "'indirect' needs 12 bytes at an offset that is a multiple of 4; it has offset {} in {} bytes", offset,
                arguments.size()));
        for (const gpu::View& bound : dispatch.tables.views())
            if (gpu::is_writable(bound) && &gpu::resource_of(bound) == &arguments)
                refuse("a pass cannot write its own indirect arguments");
        if (resources.scene.buffers[*id].holds_floats.value_or(false))
            refuse("'indirect' takes integers, and the buffer holds floats");
        reads(arguments);
        dispatch.arguments = &arguments;
        dispatch.offset = static_cast<uint64_t>(offset);
    }

    const UserPass& pass_;
    std::shared_ptr<const gpu::Program> program_;
    gpu::Pipeline pipeline_;
    std::vector<Dispatch> dispatches_;
};

/// A user's full-screen pass, or a draw with the user's own vertex shader.
class DrawPass final : public Pass {
public:
    DrawPass(SceneResources& shared, const UserPass& pass, UserSlot when)
        : Pass(shared, pass.name, PassKind::user), pass_(pass), when_(when),
          file_(to_utf8(pass.shader ? pass.shader->file : pass.geometry->vertex.file)) {
        if (pass.shader) pixel_ = resources.compile(*pass.shader, ShaderStage::pixel);
        size_t vertices = pass.vertices;
        std::set<D3D_PRIMITIVE_TOPOLOGY> topologies;
        if (pass.vertices > 0) topologies.insert(primitive_topology(pass.primitive));
        for (const Batch& batch : resources.draws.all_batches()) {
            if (!draws(batch)) continue;
            topologies.insert(topology_of(batch));
            vertices = std::max(vertices, resources.scene.meshes[batch.part.mesh].vertices.positions.size());
        }
        if (topologies.empty()) throw InputError(pass.bindings.where, "its 'mesh' has nothing to draw");
        if (pass.geometry) geometry_.emplace(*this, *pass.geometry, pass.vertices == 0, vertices);
        program_ = resources.context.pipelines.program(
            geometry_ ? geometry_->stages_with(pixel_)
                      : std::vector{fullscreen_vertex_shader(resources.context, *pixel_, file_), pixel_},
            file_);
        for (int iteration = 0; iteration < pass.repeat; ++iteration) add_iteration(iteration, topologies);
    }

    void record(const FrameContext& frame) override {
        gpu::CommandList& list = frame.list;
        program_->bind(list);
        list->OMSetBlendFactor(&pass_.blend_constant.r);
        if (geometry_) geometry_->bind_buffers(list);
        for (const Iteration& iteration : iterations_) {
            const std::span targets(iteration.targets);
            list.set_targets(targets.first(targets.size() - (pass_.depth ? 1 : 0)),
                             pass_.depth ? &targets.back() : nullptr, pass_.state.depth_write);
            iteration.tables.bind(list);
            const Size size = targets.front().texture->mip_size(targets.front().mip);
            iteration.constants.set(frame, size);
            if (pass_.vertices > 0) {
                iteration.pipelines.begin()->second.bind(list);
                list.draw(pass_.vertices, pass_.instances, 0, 0);
            }
            for (const Batch& batch : resources.draws.all_batches()) {
                if (!draws(batch)) continue;
                resources.geometry.bind(list, batch);
                iteration.pipelines.at(topology_of(batch)).bind(list);
                iteration.constants.draw(frame, size, batch);
            }
        }
    }

private:
    struct TopologyPipeline {
        void bind(gpu::CommandList& list) const {
            list->SetPipelineState(pipeline.Get());
            list->IASetPrimitiveTopology(topology);
        }
        gpu::Pipeline pipeline;
        D3D_PRIMITIVE_TOPOLOGY topology;
    };
    struct Iteration {
        std::vector<gpu::TargetView> targets; // the depth target is last
        gpu::ResourceTables tables;
        UserConstants constants;
        std::map<D3D_PRIMITIVE_TOPOLOGY, TopologyPipeline> pipelines;
    };

    [[nodiscard]] bool draws(const Batch& batch) const {
        return batch.pass && &resources.scene.passes[batch.pass.index] == &pass_;
    }
    [[nodiscard]] D3D_PRIMITIVE_TOPOLOGY topology_of(const Batch& batch) const {
        return primitive_topology(resources.scene.meshes[batch.part.mesh].topology);
    }

    gpu::TargetView target_of(const ResourceView& view, bool is_depth, int iteration) {
        const auto* own = std::get_if<FrameTexture>(&view.resource(iteration));
        if ((own && *own != FrameTexture::output) || view.previous || view.offset)
            throw InputError("a pass draws only into targets and 'output'");
        const gpu::TextureView level = texture_of(resources, view, when_, iteration);
        gpu::Texture& texture = *level.texture;
        const std::optional<int> layer = view.advanced(view.layer, iteration);
        if (layer && (*layer < 0 || *layer >= texture.slices(level.mip.value_or(0))))
            throw InputError(format_text("'{}' has no layer {}", texture.name(), *layer));
        if (texture.format().is_depth() != is_depth)
            throw InputError(format_text("'{}' has the format {}, so it belongs in '{}'", texture.name(),
                                         texture.format().name, is_depth ? "targets" : "depth"));
        writes(texture, level.mip.value_or(0));
        return resources.descriptors.target_view(texture, level.mip.value_or(0), layer);
    }

    std::vector<gpu::TargetView> targets_of(int iteration) {
        std::vector<gpu::TargetView> targets;
        targets.reserve(pass_.targets.size() + 2);
        for (const ResourceView& view : pass_.targets) targets.push_back(target_of(view, false, iteration));
        const bool writes_color =
            pixel_ && std::ranges::count(pixel_->outputs, "sv_target", &SignatureElement::semantic) > 0;
        if (targets.empty() && (writes_color || !pass_.depth)) {
            if (when_ == UserSlot::before_scene) throw InputError("a pass before the scene needs a target");
            targets.push_back(target_of({{FrameTexture::output}}, false, iteration));
        }
        if (!pixel_ && !targets.empty())
            throw InputError("with no pixel shader, a pass has a 'depth' and no 'targets'");
        if (pass_.depth) targets.push_back(target_of(*pass_.depth, true, iteration));
        const auto extent = [](const gpu::TargetView& view) {
            return std::pair(view.texture->mip_size(view.mip), view.texture->shape().samples);
        };
        if (std::ranges::any_of(targets,
                                [&](const gpu::TargetView& view) { return extent(view) != extent(targets.front()); }))
            throw InputError("a pass draws into at most 8 different targets, all of one size and sample count");
        return targets;
    }

    void add_iteration(int index, const std::set<D3D_PRIMITIVE_TOPOLOGY>& topologies) {
        declared_iteration = index;
        const std::vector<gpu::TargetView> targets = blame(pass_.bindings.where, [&] { return targets_of(index); });
        gpu::GraphicsState state;
        for (const gpu::TargetView& target : targets) {
            const gpu::TextureDesc& shape = target.texture->shape();
            (target.texture->format().is_depth() ? state.depth_format : state.color_formats.emplace_back()) =
                shape.format;
            state.samples = static_cast<UINT>(shape.samples);
        }
        apply_state(state, pass_.state, resources.scene.conventions);
        state.rasterizer.FrontCounterClockwise = geometry_ && !resources.scene.conventions.left_handed;
        state.depth_stencil.DepthEnable = pass_.depth.has_value();
        if (!pass_.depth) state.depth_stencil.DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ZERO;
        if (pixel_) unbound_output = fit_pixel_outputs(state, *pixel_, pass_.state.blend, file_);

        Iteration& iteration = iterations_.emplace_back(
            Iteration{targets,
                      bind_user_tables(*this, *program_, pass_.bindings, when_, index, targets),
                      {*this, *program_, pass_.bindings, index}});
        for (const gpu::View& view : iteration.tables.views())
            if (geometry_ && gpu::is_writable(view) && geometry_->is_fed_by(gpu::resource_of(view)))
                throw InputError(pass_.bindings.where,
                                 format_text("the pass writes '{}', so that cannot also be one of its 'inputs'",
                                             gpu::resource_of(view).name()));
        for (const D3D_PRIMITIVE_TOPOLOGY given : topologies) {
            const D3D_PRIMITIVE_TOPOLOGY topology = geometry_ ? geometry_->fit(state, given) : given;
            iteration.pipelines[given] = {resources.context.pipelines.graphics(program_, state, file_), topology};
        }
    }

    const UserPass& pass_;
    UserSlot when_;
    std::string file_;
    SharedShader pixel_;
    std::optional<UserGeometry> geometry_;
    std::shared_ptr<const gpu::Program> program_;
    std::vector<Iteration> iterations_;
};

} // namespace

void add_user_passes(SceneResources& resources, Passes& passes, UserPass::Stage stage) {
    const UserSlot when = stage == UserPass::Stage::before_scene ? UserSlot::before_scene : UserSlot::after_scene;
    if (!resources.shades()) return;
    for (const UserPass& pass : resources.scene.passes) {
        if (pass.stage != stage) continue;
        if (pass.kind == UserPass::Kind::compute)
            passes.push_back(std::make_unique<ComputePass>(resources, pass, when));
        else
            passes.push_back(std::make_unique<DrawPass>(resources, pass, when));
    }
}

} // namespace frameproof
