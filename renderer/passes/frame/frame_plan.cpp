#include "renderer/passes/frame/frame_plan.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/passes/frame/pass_list.h"

namespace frameproof {

FramePlan::FramePlan(RenderContext& context, Input input)
    : input_(std::move(input)), draws_(*input_.scene, input_.settings), framing_(draws_, input_.settings),
      resources_(context, draws_, input_.settings) {
    const std::string file = to_utf8(input_.scene->file);
    if (!resources_.shades() && draws_.batches().empty())
        throw InputError(file, "it has no geometry, so --channel has nothing to show");
    if (!resources_.shades() && has_user_materials(*input_.scene))
        tolerate(file, "--channel does not run custom materials' shaders, so it misses what they move or discard",
                 "draws the meshes as they are");

    const Timer timer(os::performance_counter());
    resources_.outputs = find_outputs(resources_);
    passes_ = assemble_passes(resources_);
    pipeline_seconds_ = timer.total();
    resources_.finish_uploads();
}

void FramePlan::pose(int index) {
    if (resources_.previous) {
        const int before = std::max(index - 1, 0);
        draws_.set_time(input_.settings.time_of(before));
        resources_.previous = {framing_.viewpoint(draws_, before), draws_.instances()};
    }
    draws_.set_time(input_.settings.time_of(index));
}

bool FramePlan::record(gpu::CommandList& list, gpu::FrameQueries& queries, int index,
                       std::deque<gpu::Readback>* readbacks) {
    FrameContext frame{list,
                       queries,
                       resources_,
                       readbacks,
                       index,
                       input_.settings.time_of(index).value_or(0),
                       resources_.lights.place(draws_)};
    const auto light_bytes = std::as_bytes(std::span(frame.lights.constants));
    frame.light_constants = list.upload().push(light_bytes.data(), light_bytes.size());
    frame.look_from(framing_.viewpoint(draws_, index));
    resources_.geometry.update(list);
    frame.prepare_list();
    for (const auto& pass : passes_) {
        if (!pass->runs_in(frame)) continue;
        queries.begin_pass(list, pass->name);
        pass->record(frame);
        queries.end_pass(list);
    }
    return !frame.batches.empty() || draws_.all_batches().size() > draws_.batches().size();
}

} // namespace frameproof
