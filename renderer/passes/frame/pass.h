#pragma once

#include "renderer/core/frame_stats.h"
#include "renderer/passes/frame/frame_context.h"

#include <set>

namespace frameproof {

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

    void reads(const gpu::Resource& resource) { inputs.insert(&resource); }
    void writes(const gpu::Resource& resource) { outputs.insert(&resource); }
    /// Declares all that the tables hold.
    gpu::ResourceTables uses(gpu::ResourceTables tables);
    /// The tables of a built-in program, declared. A name that `own` lacks is an earlier pass's or the environment's.
    gpu::ResourceTables builtin_tables(const gpu::Program& program, const std::map<std::string, gpu::View>& own = {},
                                       const std::map<std::string, Sampler>& samplers = {});

    SceneResources& resources;
    std::string name;
    PassKind kind;
    std::set<const gpu::Resource*> inputs;
    std::set<const gpu::Resource*> outputs;
};

using Passes = std::vector<std::unique_ptr<Pass>>;

} // namespace frameproof
