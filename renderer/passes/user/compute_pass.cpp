#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/passes/user/user_constants.h"
#include "renderer/passes/user/user_passes.h"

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
        reads(arguments);
        dispatch.arguments = &arguments;
        dispatch.offset = static_cast<uint64_t>(offset);
    }

    const UserPass& pass_;
    std::shared_ptr<const gpu::Program> program_;
    gpu::Pipeline pipeline_;
    std::vector<Dispatch> dispatches_;
};

} // namespace

std::unique_ptr<Pass> make_compute_pass(SceneResources& resources, const UserPass& pass, UserSlot when) {
    return std::make_unique<ComputePass>(resources, pass, when);
}

} // namespace frameproof
