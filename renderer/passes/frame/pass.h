#pragma once

#include "renderer/core/frame_stats.h"
#include "renderer/gpu/queries.h"
#include "renderer/gpu/transfer.h"
#include "renderer/passes/frame/scene_resources.h"
#include "renderer/passes/frame/write_info.h"

#include <set>

namespace frameproof {

/// What the passes of one frame record with.
struct FrameContext {
    /// Sets what every pass expects a list to have.
    void prepare_list() const;
    /// The same frame, with another list made ready for its draws.
    [[nodiscard]] FrameContext on(gpu::CommandList& other) const;
    /// Points the passes at a viewpoint, such as a light's, and finds the batches that it sees.
    void look_from(const Viewpoint& from);
    /// Sets a built-in program's constant buffers. Any but View and Lights gets `own_constants`.
    void set_constants(const gpu::Program& program, D3D12_GPU_VIRTUAL_ADDRESS own_constants = 0) const;
    /// Runs what is recorded and waits for it, so that long work stays within the timeout. Upload memory stays valid,
    /// but the pass binds its pipeline again.
    void flush() const;

    gpu::CommandList& list;
    gpu::FrameQueries& queries;
    const SceneResources& resources;
    std::deque<gpu::Readback>* readbacks = nullptr; // none when the frame stays on the GPU
    int index = 0;                                  // 0 starts what lasts for a sequence afresh
    double time = 0;
    Lights::Placed lights;
    D3D12_GPU_VIRTUAL_ADDRESS light_constants = 0;

    Viewpoint viewpoint;
    D3D12_GPU_VIRTUAL_ADDRESS view_constants = 0;
    std::vector<const Batch*> batches; // in the order of drawing
};

/// One step of a frame. Its constructor makes its pipelines, and declares what it reads and writes. The list of passes
/// times it and names it for debuggers, and the command list adds its barriers.
class Pass {
public:
    Pass(SceneResources& shared, std::string label, PassKind pass_kind = PassKind::builtin)
        : resources(shared), name(std::move(label)), kind(pass_kind) {}
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    virtual ~Pass() = default;

    [[nodiscard]] virtual bool runs_in(const FrameContext& /*frame*/) const { return true; }
    virtual void record(const FrameContext& frame) = 0;

    /// With no `mip`, all of them.
    void reads(gpu::Resource& resource, std::optional<int> mip = {}) {
        accesses.push_back({&resource, mip, false, declared_iteration});
    }
    void writes(gpu::Resource& resource, int mip = 0) {
        accesses.push_back({&resource, mip, true, declared_iteration});
    }
    /// Declares all that the tables hold.
    gpu::ResourceTables uses(gpu::ResourceTables tables);
    /// The tables of a built-in program, declared. A name that `own` lacks is an earlier pass's or the environment's.
    gpu::ResourceTables builtin_tables(const gpu::Program& program, const std::map<std::string, gpu::View>& own = {},
                                       const std::map<std::string, Sampler>& samplers = {});

    SceneResources& resources;
    std::string name;
    PassKind kind;

    struct Access {
        gpu::Resource* resource;
        std::optional<int> mip;
        bool writes;
        std::optional<int> iteration; // by default, every one
    };
    std::vector<Access> accesses;
    std::optional<int> declared_iteration; // of a repeated pass: that which later declarations are about
    WriteOrder order = WriteOrder::fixed;
    std::string unbound_output; // as in PassInfo
};

/// A pass that is a list of steps, and runs if it has any.
class StepPass : public Pass {
public:
    using Pass::Pass;

    [[nodiscard]] bool runs_in(const FrameContext& /*frame*/) const override { return !steps.empty(); }
    void record(const FrameContext& frame) override {
        for (const auto& step : steps) step(frame);
    }

    std::vector<std::function<void(const FrameContext&)>> steps;
};

using Passes = std::vector<std::unique_ptr<Pass>>;

/// Each adds as many passes as the input needs, often none. frame_plan.cpp gives their order.
void add_clear_pass(SceneResources& resources, Passes& passes);
void add_user_passes(SceneResources& resources, Passes& passes, UserPass::Stage stage);
void add_shadow_pass(SceneResources& resources, Passes& passes);
void add_sky_passes(SceneResources& resources, Passes& passes);
void add_ray_passes(SceneResources& resources, Passes& passes);
void add_backdrop_passes(SceneResources& resources, Passes& passes);
void add_scene_passes(SceneResources& resources, Passes& passes);
void add_resolve_passes(SceneResources& resources, Passes& passes);
void add_downsample_pass(SceneResources& resources, Passes& passes);
void add_readback_pass(SceneResources& resources, Passes& passes);

} // namespace frameproof
