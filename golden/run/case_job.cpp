#include "golden/run/case_job.h"

#include "bench/judge/samples.h"
#include "golden/run/explainer.h"
#include "golden/run/program_picture.h"
#include "renderer/core/format.h"
#include "renderer/core/letter_case.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/values.h"
#include "renderer/jobs/coverage.h"
#include "renderer/scene/images.h"
#include "renderer/scene/scene.h"

#include <algorithm>

namespace frameproof {
namespace {

/// Warns of each output that no pass writes, and of all that a pass writes which reaches no check.
void check_coverage(const Drawing& drawing, bool with_picture) {
    const Scene& scene = *drawing.input().scene;
    for (const std::string& id : drawing.shot().outputs())
        if (const auto resource = find_resource(scene, id);
            !drawing.last_writer(id) && !(resource && std::holds_alternative<FrameTexture>(*resource)))
            warn(DiagnosticKind::unchecked, "",
                 format_text("no pass writes '{}', so it holds only its initial contents", without_mip(id)));
    if (drawing.user_passes().empty()) return;
    const std::vector<PassInfo> passes = drawing.shot().passes();
    for (const PassInfo& pass : passes)
        if (!pass.unbound_output.empty())
            warn(DiagnosticKind::unchecked, "",
                 format_text("the pass '{}' writes {}, which has no target; a scene can give it one", pass.name,
                             pass.unbound_output));
    for (const auto& [pass, name] : unchecked_writes(drawing, with_picture)) {
        const bool is_read_earlier =
            std::any_of(passes.begin(), std::ranges::find(passes, pass, &PassInfo::name),
                        [&wanted = name](const PassInfo& one) { return std::ranges::count(one.reads, wanted) > 0; });
        warn(DiagnosticKind::unchecked, "",
             format_text("what the pass '{}' writes to '{}' reaches no check; {}{}", pass, name,
                         name == picture_resource ? "give the picture a golden" : "name it in 'outputs' or 'expect'",
                         is_read_earlier ? ", or put the pass before the one that reads it (see 'stage')" : ""));
    }
}

/// Explanation::inputs, as far as the case has come.
std::vector<std::string> list_inputs(const Case& item, const Session& loader, const Settings& settings,
                                     const Session* preparer) {
    std::vector<Path> files = loader.files_read();
    files.push_back(item.input);
    if (item.mask) files.push_back(*item.mask);
    if (settings.has_env_file()) files.push_back(utf8_path(settings.env));
    std::error_code absent;
    for (const Path& place : preparer ? preparer->included_files() : std::vector<Path>())
        if (const auto found = find_in_any_case(place.lexically_normal()); found && is_regular_file(*found, absent))
            files.push_back(*found);
    std::set<std::string> names;
    for (const Path& file : files) {
        const Path plain = relative_path(file);
        const bool leaves_link = exists(file, absent) && !equivalent(plain, file, absent); // as in "link/../a"
        names.insert(to_utf8(leaves_link ? relative_path(absolute(file)) : plain));
    }
    return {names.begin(), names.end()};
}

/// The frame is drawn as `bench` draws it.
Json count_work(const Case& item, Session& session, Input input) {
    input.settings.outputs.clear();
    Frame frame = session.prepare(input).submit({.index = item.frame.value_or(0), .readback = false, .counters = true});
    Json counters = Json::Object{};
    for (const bench::Measures& measures :
         {bench::counter_measures(frame.wait().counters), bench::pass_counter_measures(frame.wait())})
        for (const auto& [name, value] : measures.entries()) counters.set(name, value);
    return counters;
}

void measure_input(const Case& item, Session& session, const Input& input, CaseValues& made) {
    if (!item.layer.empty()) warn(DiagnosticKind::unchecked, "", "'layer' applies only to an EXR 'image'");
    hold_to_limits(item.limits, session.statistics().to_json(), "limit", made);
    if (!session.statistics().bounds.empty()) made.bounds = session.statistics().bounds;
    if (item.needs_device()) blame(to_utf8(item.input), [&] { item.check_frame(input.settings.frame_count()); });
}

/// Fills `made`, whose 8-bit picture stays in the readback heap of the frame that is returned.
Frame draw_case(const Case& item, Drawing& drawing, bool golden_exists, CaseValues& made) {
    const auto& [scene, settings, files] = drawing.input();
    // A scene that draws nothing needs no golden of its background, unless it has one, or the case checks nothing else.
    const bool draws = !scene->meshes.empty() || settings.skybox || drawing.last_writer(picture_resource);
    const bool with_picture = std::ranges::count(item.expectations, "", &Expectation::of) > 0 ||
                              (item.has_golden && (draws || golden_exists || settings.outputs.empty()));
    check_coverage(drawing, with_picture);
    Frame frame = drawing.draw(item.frame.value_or(0), {.has_picture = with_picture,
                                                        .stated = std::bind_front(stated_values, std::cref(item))});
    frame.wait();
    if (with_picture)
        made.outputs.push_back({"", settings.bit_depth == 8 ? Operand(frame.pixels()) : Operand(frame.picture())});
    for (const std::string& id : drawing.shot().outputs()) {
        const PassInfo* writer = drawing.last_writer(id);
        made.outputs.push_back({id, frame.output(id), writer ? writer->name : ""});
    }
    made.size = settings.size;
    made.alpha_is_opacity = !drawing.last_writer(picture_resource);
    made.is_fallback_device =
        to_lower(settings.device.adapter) == "auto" && drawing.adapter().kind == AdapterInfo::Kind::software;
    made.non_finite = drawing.non_finite_pixels();
    return frame;
}

} // namespace

void CaseJob::run(Session& session, const Replies<CaseJob>& reply) const {
    const double start = seconds_since_start();
    const DiagnosticLog log(item.options.settings().policy());
    Reply outcome{CaseResult::of(item)};
    const Path shared_golden = GoldenFolder(options.goldens, FileReader(options.roots)).path_of(item.name, "");
    std::optional<Golden> golden;
    Task reading([&] {
        try {
            if (item.has_golden) golden = read_golden(shared_golden);
        } catch (const InputError&) {
            // The adapter may have a golden of its own. If not, the check reads this one again and says why.
        }
    });
    const auto check = [&](const CaseValues& made) {
        reading.wait();
        outcome.files = check_case(item, made, std::move(golden), options, outcome.result);
        outcome.result.seconds = seconds_since_start() - start;
        reply(std::move(outcome));
    };
    if (!item.is_rendered) return check(values_from_program(item));

    Input input;
    CaseValues made;
    Session fresh; // memory is counted on a device that has drawn nothing else
    Session* preparer = nullptr;
    Drawing* drawing = nullptr;
    const auto note_inputs = [&] {
        outcome.result.explanation.inputs = list_inputs(item, session, input.settings, preparer);
    };
    std::optional<DiagnosticLog> with_scene_settings;
    try {
        if (item.needs_device()) session.open_ahead(item.options);
        input = session.load(item.input, item.options);
        with_scene_settings.emplace(input.settings.policy());
        measure_input(item, session, input, made);
        if (!item.counter_limits.empty()) {
            preparer = item.counter_limits.contains("gpu_memory_bytes") ? &fresh : &session;
            hold_to_limits(item.counter_limits, count_work(item, *preparer, input), "budget", made);
        }
        if (item.checks_values()) {
            input.settings.outputs = item.checked_outputs();
            preparer = &session;
            drawing = &session.prepare(input, to_bytes(item.input, item.options, input.settings.outputs));
        }
        check_images(*input.scene); // as preparing does
    } catch (const Error&) {
        note_inputs();
        reply(outcome);
        throw;
    }
    note_inputs();
    fresh = Session();
    if (!drawing) return check(made);

    outcome.result.adapter.emplace(drawing->adapter()).compiler = drawing->shot().compilers();
    reply(outcome);
    std::error_code unreadable;
    const Frame frame = draw_case(item, *drawing, exists(shared_golden, unreadable), made);
    Explainer explainer(*drawing, item.frame.value_or(0), *outcome.result.adapter, outcome.result.explanation.inputs);
    made.explainer = &explainer;
    check(made);
}

} // namespace frameproof
