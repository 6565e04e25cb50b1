#include "golden/run/compare_inputs.h"

#include "golden/compare/comparison_json.h"
#include "golden/compare/tolerance.h"
#include "golden/run/results_folder.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/jobs/coverage.h"
#include "renderer/scene/framing.h"

#include <algorithm>

namespace frameproof {
namespace {

using Sides = std::array<Input, 2>;

struct PlannedView {
    std::string name;
    Sides inputs;
    int frame = 0;
    bool is_listed = false; // even if it matches
    bool has_outputs = false;
};

constexpr std::array<std::string_view, 4> camera_options{"camera", "orbit", "target", "fov"};

bool states_camera(const Options& options) {
    return std::ranges::any_of(camera_options, [&](std::string_view name) { return options.has(name); });
}

/// Views around the reference: from its own camera, and if that may not see all there is, from outside too.
std::vector<PlannedView> fixed_views(const Sides& loaded, const Options& options, int count) {
    std::vector<FixedCamera> cameras = views_around(loaded[0], count);
    const size_t listed = cameras.size();
    if (states_camera(loaded[0].scene->options) && !states_camera(options) && !loaded[0].scene->meshes.empty()) {
        Input framed = loaded[0];
        framed.settings.camera.reset();
        framed.settings.orbit.reset();
        framed.settings.target.reset();
        framed.settings.fov.reset();
        std::ranges::move(views_around(framed, CompareJob().views), std::back_inserter(cameras));
    }
    const std::vector<Input> references = inputs_from_views(loaded[0], cameras, loaded[0].settings.size);
    const std::vector<Input> tests = inputs_from_views(loaded[1], cameras, loaded[0].settings.size);
    std::vector<PlannedView> views;
    views.reserve(cameras.size());
    for (size_t index = 0; index < cameras.size(); ++index)
        views.push_back(
            {.name = index < listed ? format_text("view-{}", index + 1) : format_text("outside-{}", index - listed + 1),
             .inputs = {references[index], tests[index]},
             .is_listed = index < listed,
             .has_outputs = index == 0});
    return views;
}

/// Each side as `render` would draw it, and from each camera that both have.
void add_own_views(const Sides& loaded, std::vector<PlannedView>& views) {
    const auto& [reference, test] = loaded;
    if (states_camera(reference.scene->options) || states_camera(test.scene->options) || reference.settings.camera ||
        reference.settings.size != test.settings.size)
        views.push_back({"own-camera", loaded});
    for (size_t index = 0; index < std::min(reference.scene->cameras.size(), test.scene->cameras.size()); ++index)
        for (Input& side : views.emplace_back(PlannedView{format_text("camera-{}", index), loaded}).inputs) {
            side.settings.camera = std::to_string(index);
            side.settings.target.reset();
        }
}

double duration_of(const Scene& scene, uint32_t animation) {
    float end = 0;
    if (animation < scene.animations.size())
        for (const Channel& channel : scene.animations[Id<Animation>{animation}].channels)
            end = std::max(end, channel.times.back());
    return end;
}

/// The moments are uneven, so that no loop or reversal brings them all onto one another.
void add_moments(const Sides& loaded, const Options& options, std::vector<PlannedView>& views) {
    const auto& [reference, test] = loaded;
    const Sides seen = reference.settings.camera ? loaded : views.front().inputs; // a camera may move too
    const auto add = [&](std::string name, int frame) -> Sides& {
        return views.emplace_back(PlannedView{std::move(name), seen, frame, false, true}).inputs;
    };
    if (const int frames = std::max(reference.settings.frames, test.settings.frames); frames > 1)
        for (const int frame : std::set{frames / 3, frames - 1})
            for (size_t side = 0; Input & input : add(format_text("frame-{}", frame), frame)) {
                input.settings.frames = frames;
                input.settings.time = loaded.at(side++).settings.time;
            }
    if (options.has("time")) return;
    const auto changes = [](const Input& input) {
        return !input.scene->passes.empty() || has_user_materials(*input.scene) ||
               (input.scene->animations.empty() && is_animated(*input.scene)) || !input.scene->motions.empty();
    };
    if (changes(reference) || changes(test))
        for (const double time : {0.37, 1.31, 4.13})
            for (Input& side : add(format_text("time-{}", time), 0)) side.settings.time = time;
    for (uint32_t animation = 0;
         animation < std::max(reference.scene->animations.size(), test.scene->animations.size()); ++animation)
        for (const double share : {0.13, 0.41, 0.77, 1.0}) {
            const double time =
                share * std::max(duration_of(*reference.scene, animation), duration_of(*test.scene, animation));
            for (Input& side : add(format_text("animation-{}-time-{:.3g}", animation, time), 0)) {
                if (animation >= side.scene->animations.size()) continue;
                side.settings.time = time;
                side.settings.animation =
                    options.has("animation") ? side.settings.animation : std::to_string(animation);
            }
        }
}

std::vector<std::string> describe_changes(const SceneStatistics& before, const SceneStatistics& after) {
    std::vector<std::string> lines;
    for (const auto& [name, member] : SceneStatistics::numbers()) {
        if (before.*member == after.*member) continue;
        lines.push_back(format_text("{}: {} -> {}", name, before.*member, after.*member));
        if (before.*member > 0) lines.back() += format_text(" ({:+.1f}%)", 100 * (after.*member / before.*member - 1));
    }
    if (describe_bounds(before.bounds) != describe_bounds(after.bounds))
        lines.push_back(format_text("bounds: {} -> {}", describe_bounds(before.bounds), describe_bounds(after.bounds)));
    return lines;
}

/// What its passes write that does not lead to its picture.
std::vector<std::string> side_results(Session& session, const Input& input) {
    std::set<std::string> names;
    if (!input.scene->passes.empty())
        for (const auto& [pass, resource] : unchecked_writes(session.prepare(input), true)) {
            const ShaderResource found = find_resource(*input.scene, resource).value();
            const auto* target = std::get_if<Id<Target>>(&found);
            if (!target || input.scene->targets[*target].samples == 1) names.insert(resource + "@*");
        }
    return {names.begin(), names.end()};
}

CompareJob::View compare_view(std::string name, const Operand& reference, const Operand& test,
                              const CompareOptions& options) {
    CompareJob::View view{std::move(name), compare_operands(reference, test, options),
                          std::string(golden_extension_for(test))};
    std::optional<Image> heat_map = std::exchange(view.comparison.heat_map, std::nullopt);
    if (options.heat_map && golden_extension_for(reference) == view.extension)
        view.files = {encode_golden(reference, {}, view.extension), encode_golden(test, {}, view.extension),
                      heat_map ? encode_golden(std::move(*heat_map), {}) : ""};
    return view;
}

/// The reference's material variants, in its order. One that the test lacks is a mismatch instead.
std::vector<std::string> common_variants(const Sides& loaded, std::vector<CompareJob::View>& listed) {
    const auto& expected = loaded[0].scene->variants;
    const auto& found = loaded[1].scene->variants;
    if (!expected || !found) return {};
    std::vector<std::string> common;
    std::vector<std::string> lost;
    for (const std::string& name : *expected) (std::ranges::count(*found, name) > 0 ? common : lost).push_back(name);
    if (!lost.empty())
        listed.push_back({"variants", {.reasons = {"the test lacks these material variants: " + join(lost, ", ")}}});
    return common;
}

/// One side's frame, which keeps its scene's meshes and textures on the device for the next view.
struct DrawnSide {
    Frame frame;
    std::vector<std::string> outputs;
    bool has_picture_pass = false;
};

void compare_sides(const PlannedView& view, std::vector<DrawnSide>& sides, CompareOptions options,
                   std::vector<CompareJob::View>& listed) {
    const auto list = [&](CompareJob::View compared, bool is_listed) {
        if (is_listed || !compared.comparison.passed()) listed.push_back(std::move(compared));
    };
    DrawnSide& reference = sides[0];
    DrawnSide& test = sides[1];
    Tolerance::Alpha& alpha = options.tolerance.alpha;
    const bool is_unstated = alpha == Tolerance::Alpha::unstated;
    if (is_unstated && !reference.has_picture_pass && !test.has_picture_pass) alpha = Tolerance::Alpha::opacity;
    list(compare_view(view.name, reference.frame.pixels(), test.frame.pixels(), options), view.is_listed);

    if (is_unstated) alpha = Tolerance::Alpha::data;
    options.mask.reset();
    options.ignore.clear();
    std::set<std::string> ids(reference.outputs.begin(), reference.outputs.end());
    ids.insert(test.outputs.begin(), test.outputs.end());
    for (const std::string& id : ids) {
        const std::string name = format_text("{}.{}", view.name, id);
        const bool in_test = std::ranges::count(test.outputs, id) > 0;
        if (in_test && std::ranges::count(reference.outputs, id) > 0)
            list(compare_view(name, reference.frame.output(id), test.frame.output(id), options), view.is_listed);
        else if (view.is_listed)
            list({name,
                  {.reasons = {format_text("only the {} computes '{}' beside its picture",
                                           in_test ? "test" : "reference", id)}}},
                 true);
    }
}

} // namespace

void CompareJob::run(Session& session, const Replies<CompareJob>& reply) const {
    session.open_ahead(options);
    Sides loaded;
    std::array<SceneStatistics, 2> statistics;
    for (size_t side = 0; side < 2; ++side) {
        loaded.at(side) = session.load(files.at(side), options);
        if (loaded.at(side).settings.bit_depth != 8)
            throw InputError(to_utf8(files.at(side)), "models are compared in 8 bits");
        statistics.at(side) = session.statistics();
    }
    loaded[1].settings.device = loaded[0].settings.device;
    std::vector<PlannedView> planned = fixed_views(loaded, options, views);
    add_own_views(loaded, planned);
    add_moments(loaded, options, planned);
    const std::array results{side_results(session, loaded[0]), side_results(session, loaded[1])};

    Reply compared{.numbers = {statistics[0].to_json(), statistics[1].to_json()},
                   .changes = describe_changes(statistics[0], statistics[1])};
    for (const Input& side : loaded)
        compared.files_read.insert(compared.files_read.end(), side.files.begin(), side.files.end());
    // A flat model is rightly blank from behind, and a test that has left the view is a mismatch.
    const bool has_geometry = !loaded[0].scene->meshes.empty() || !loaded[1].scene->meshes.empty();
    bool has_shown = !has_geometry;
    std::vector<DrawnSide> previous;
    const auto draw = [&](PlannedView& view) {
        std::vector<DrawnSide> sides;
        for (size_t side = 0; side < 2; ++side) {
            if (view.has_outputs) view.inputs.at(side).settings.outputs = results.at(side);
            Drawing& drawing = session.prepare(view.inputs.at(side));
            sides.push_back({drawing.draw(view.frame, {.may_be_blank = has_geometry || !view.is_listed}),
                             drawing.shot().outputs(), drawing.last_writer(picture_resource) != nullptr});
            has_shown |= view.is_listed && !sides.back().frame.is_blank();
        }
        compare_sides(view, sides, compare, compared.views);
        previous = std::move(sides);
    };
    std::ranges::for_each(planned, draw);

    const auto variants = options.has("variant") ? std::vector<std::string>() : common_variants(loaded, compared.views);
    for (size_t index = 0; index < variants.size(); ++index) {
        const Options chosen = Options(options).add("variant", variants[index]);
        for (PlannedView& view :
             fixed_views({session.load(files[0], chosen), session.load(files[1], chosen)}, chosen, views)) {
            view.name = format_text("variant-{}-{}", index, view.name);
            view.is_listed = false;
            draw(view);
        }
    }
    if (!has_shown) session.prepare(loaded[0]).shot().refuse_blank();
    if (std::ranges::all_of(compared.views, &Comparison::passed, &View::comparison) && !statistics[0].bounds.empty() &&
        bounds_differ(statistics[0].bounds, statistics[1].bounds))
        warn(DiagnosticKind::bounds, to_utf8(files[1]),
             "its bounds differ from the reference's, where no view shows it");
    reply(std::move(compared));
}

CompareJob::Reply CompareJob::run() const {
    JobPlan plan{{plan_input(files[1], options)}};
    plan.items[0].isolated = plan.items[0].is_foreign |= plan_input(files[0], options).is_foreign;
    plan.items[0].file = format_text("{} or {}", to_utf8(files[0]), to_utf8(files[1]));
    Reply compared;
    run_jobs(
        plan,
        [&](Executor& executor, size_t) { executor.run(*this, [&](Reply reply) { compared = std::move(reply); }); },
        [](size_t, const std::optional<Diagnostic>& error) {
            if (error) throw_error(*error);
        });
    return compared;
}

RunResults write_views(const CompareJob& job, const CompareJob::Reply& compared, const Path& folder) {
    OutputBatch staged;
    const std::string test = to_utf8(relative_path(job.files[1]));
    RunResults run{.folder = folder, .suite = format_text("{} against {}", test, to_utf8(relative_path(job.files[0])))};
    for (const auto& [name, comparison, extension, files] : compared.views) {
        CaseResult& result = run.cases.emplace_back(CaseResult{.name = name,
                                                               .reasons = compared.changes,
                                                               .input = test,
                                                               .tolerance = to_text(job.compare.tolerance),
                                                               .where = comparison.where,
                                                               .extension = extension,
                                                               .is_buffer = extension == ".npy" && files[2].empty(),
                                                               .values = comparison.wrong_values});
        if (!comparison.passed()) result.fail(comparison.reasons, ExitCode::check_failed);
        if (comparison.metrics) result.metrics = to_json(*comparison.metrics);
        for (const Picture kind : {Picture::golden, Picture::candidate, Picture::diff}) {
            const std::string& bytes = files.at(static_cast<size_t>(kind));
            if (bytes.empty()) continue;
            stage_picture(staged, folder, picture_path(name, kind, extension), bytes);
            result.pictures.push_back(kind);
        }
    }
    staged.commit();
    return run;
}

} // namespace frameproof
