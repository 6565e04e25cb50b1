#include "renderer/passes/frame/frame_plan.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"

#include <algorithm>
#include <iterator>
#include <map>

namespace frameproof {
namespace {

/// The passes that an input needs, in the order in which they run, each with a name of its own.
Passes assemble_passes(SceneResources& resources) {
    const TimedPhase phase("pipelines");
    // Users' passes are assembled first, since they decide which of the frame's textures the others must fill.
    Passes early;
    Passes late;
    add_user_passes(resources, early, UserPass::Stage::before_scene);
    add_user_passes(resources, late, UserPass::Stage::after_scene);

    Passes passes;
    add_clear_pass(resources, passes);
    std::ranges::move(early, std::back_inserter(passes));
    add_shadow_pass(resources, passes);
    add_sky_passes(resources, passes);
    add_ray_passes(resources, passes);
    add_backdrop_passes(resources, passes);
    add_scene_passes(resources, passes);
    add_resolve_passes(resources, passes);
    std::ranges::move(late, std::back_inserter(passes));
    add_downsample_pass(resources, passes);
    add_readback_pass(resources, passes);

    // Built-in passes keep their names, which stored results and budgets refer to.
    std::set<std::string> taken;
    std::map<std::string, int> copies;
    for (const bool users : {false, true})
        for (const auto& pass : passes) {
            if ((pass->kind == PassKind::user) != users) continue;
            const std::string stem = pass->name;
            while (!taken.insert(pass->name).second) pass->name = stem + '#' + std::to_string(++copies[stem] + 1);
        }
    return passes;
}

/// A scene's constants serve any shader, so a spare one is a fault only if it nearly names one that kept its
/// initialiser.
void check_scene_constants(const SceneResources& resources) {
    const std::vector<std::string_view> names(resources.defaulted_constants.begin(),
                                              resources.defaulted_constants.end());
    for (const Binding<ConstantValue>& given : resources.scene.constants)
        if (const auto meant = nearest_name(given.name, names, 1);
            meant && !resources.constant_names.contains(given.name))
            warn(DiagnosticKind::guess, given.where,
                 format_text("no shader uses '{}' (--lenient ignores it); did you mean '{}'?", given.name, *meant));
}

} // namespace

FramePlan::FramePlan(RenderContext& context, Input input, const FramePlan* earlier)
    : input_(std::move(input)), draws_(*input_.scene, input_.settings), framing_(draws_, input_.settings),
      resources_(context, draws_, input_.settings, earlier ? &earlier->resources_ : nullptr) {
    const std::string file = to_utf8(input_.scene->file);
    if (!resources_.shades() && draws_.batches().empty())
        throw InputError(file, "it has no geometry, so --channel has nothing to show");
    if (!resources_.shades() && has_user_materials(*input_.scene))
        tolerate(file, "--channel does not run custom materials' shaders, so it misses what they move or discard",
                 "draws the meshes as they are");

    resources_.images.limit_maps_to(sampled_tiles(draws_, framing_, input_.settings, resources_.targets.size()));
    const Timer timer(os::performance_counter());
    passes_ = assemble_passes(resources_);
    pipeline_seconds_ = timer.total();
    check_scene_constants(resources_);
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
                       std::deque<gpu::Readback>* readbacks,
                       const std::function<void(const FrameContext&, const Pass&)>& after_pass) {
    if (queries.measures() && resources_.context.favors_first_frame()) { // it draws every triangle
        for (const Batch& batch : draws_.batches()) resources_.geometry.upload(resources_.uploads, batch.part.mesh);
        resources_.uploads.finish();
    }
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
        if (after_pass) after_pass(frame, *pass);
        queries.end_pass(list);
    }
    return !frame.batches.empty() || draws_.all_batches().size() > draws_.batches().size();
}

} // namespace frameproof
