#include "golden/run/case_job.h"

#include "bench/judge/samples.h"
#include "golden/run/program_picture.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/values.h"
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
                 format_text("no pass writes '{}', so it holds only its initial contents", resource_of(id)));
    for (const auto& [pass, name] : drawing.unchecked_writes(with_picture))
        warn(DiagnosticKind::unchecked, "",
             format_text("what the pass '{}' writes to '{}' reaches no check; {}", pass, name,
                         name == picture_resource ? "give the picture a golden" : "name it in 'outputs' or 'expect'"));
}

/// The frame is drawn as `bench` draws it. Memory is counted on a device that has drawn nothing else.
Json count_work(const Case& item, Session& session, Input input) {
    input.settings.outputs.clear();
    Session fresh;
    Frame frame = (item.counter_limits.contains("gpu_memory_bytes") ? fresh : session)
                      .prepare(input)
                      .submit({.index = item.frame.value_or(0), .readback = false, .counters = true});
    Json counters = Json::Object{};
    for (const bench::Measures& measures :
         {bench::counter_measures(frame.wait().counters), bench::pass_counter_measures(frame.wait())})
        for (const auto& [name, value] : measures.entries()) counters.set(name, value);
    return counters;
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

    if (item.needs_device()) session.open_ahead(item.options);
    Input input = session.load(item.input, item.options);
    const DiagnosticLog with_scene_settings(input.settings.policy());
    if (!item.layer.empty()) warn(DiagnosticKind::unchecked, "", "'layer' applies only to an EXR 'image'");
    CaseValues made;
    hold_to_limits(item.limits, session.statistics().to_json(), "limit", made);
    if (!session.statistics().bounds.empty()) made.bounds = session.statistics().bounds;
    if (item.needs_device()) blame(to_utf8(item.input), [&] { item.check_frame(input.settings.frame_count()); });
    if (!item.counter_limits.empty())
        hold_to_limits(item.counter_limits, count_work(item, session, input), "budget", made);
    if (!item.checks_values()) return check(made);

    input.settings.outputs = item.checked_outputs();
    Drawing& drawing = session.prepare(input, to_bytes(item.input, item.options, input.settings.outputs));
    outcome.result.adapter.emplace(drawing.adapter()).compiler = drawing.shot().compilers();
    reply(outcome);
    std::error_code unreadable;
    const Frame frame = draw_case(item, drawing, exists(shared_golden, unreadable), made);
    check(made);
}

} // namespace frameproof
