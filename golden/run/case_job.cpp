#include "golden/run/case_job.h"

#include "bench/judge/samples.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/values.h"
#include "renderer/jobs/non_finite.h"
#include "renderer/os/user_command.h"
#include "renderer/scene/scene.h"

#include <algorithm>

namespace frameproof {
namespace {

void hold_to_limits(const AssetLimits& limits, const Json& numbers, std::string_view word, CaseValues& made) {
    for (const auto& [name, most] : limits) {
        const Json* found = numbers.find(name);
        if (!found)
            warn(DiagnosticKind::unchecked, "", format_text("its input has no {} to hold to a {}", name, word));
        else if (const double value = std::get<double>(found->value); value > most)
            made.broken_limits.push_back(format_text("{} is {}, over its {} of {}", name, value, word, most));
    }
}

std::string run_command(const Case& item, const Settings& settings) {
    // Cases run side by side, but an engine may expect to have the GPU and its own cache files to itself.
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    return os::run_user_command(
        {item.command, item.command_folder, settings.device.timeout, settings.confine.has_value()}, ".png");
}

/// Black all over, and so what an engine leaves when it draws nothing. A varying alpha is a picture of its own.
bool is_all_black(const Operand& picture) {
    if (const auto view = picture.view()) {
        const Rgba8 black{0, 0, 0, view->row(0)->a};
        for (int y = 0; y < view->size.height; ++y)
            if (std::count(view->row(y), view->row(y) + view->size.width, black) < view->size.width) return false;
        return true;
    }
    const Pixels& array = picture.numbers();
    for (size_t element = 0; element < array.count(); ++element)
        for (size_t channel = 0; channel < array.channels.size(); ++channel)
            if (array.at(element, channel) != (channel == 3 ? array.at(0, 3) : 0)) return false;
    return !array.is_buffer;
}

/// Another program's picture cannot be drawn to order, but it can be held to its size and depth.
void check_render_options(const Case& item, const Settings& settings, const Operand& picture, CaseValues& made) {
    constexpr std::array<std::string_view, 9> general{"timeout", "adapter", "warp",    "confine",    "debug",
                                                      "allow",   "strict",  "lenient", "allow-blank"};
    const Size size = picture.size();
    const auto bits = static_cast<int>(8 * size_of(picture.type()));
    for (const std::string& key : item.own_keys) {
        if (key == "size" && size != settings.size)
            made.broken_limits.push_back(format_text("the picture is {}x{}, and the case's size is {}x{}", size.width,
                                                     size.height, settings.size.width, settings.size.height));
        if (key == "bit-depth" && bits != settings.bit_depth)
            made.broken_limits.push_back(
                format_text("the picture has {} bits, and the case's bit-depth is {}", bits, settings.bit_depth));
        if (key == "frame" || (key == "budget" && item.command.empty()) ||
            (item.options.has(key) && key != "size" && key != "bit-depth" && std::ranges::count(general, key) == 0))
            warn(DiagnosticKind::unchecked, "", format_text("'{}' has no effect on another program's picture", key));
    }
}

/// The picture of a case's `command` or `image`.
CaseValues values_from_program(const Case& item) {
    const Settings settings = item.options.settings();
    const bool is_file = item.command.empty();
    const std::string name = (is_file ? "" : "the output of ") + to_utf8(item.input);
    const std::string bytes = is_file ? reader_for(settings).read(item.input) : run_command(item, settings);
    Operand picture = Operand::decode(bytes, name, item.layer);
    CaseValues made{.size = picture.size()};
    if (const std::string extension = lower_extension(item.input);
        is_file && (extension == ".npy" || extension == ".exr"))
        made.picture_extension = extension;
    hold_to_limits(item.limits,
                   Json::Object{{"width", made.size.width},
                                {"height", made.size.height},
                                {"pixels", made.size.area()},
                                {"file_bytes", bytes.size()}},
                   "limit", made);
    check_render_options(item, settings, picture, made);
    if (!item.checks_values()) return made;

    if (item.has_golden && is_all_black(picture))
        warn(DiagnosticKind::blank, name, "the picture is all black (--allow-blank accepts that)");
    if (!picture.view()) {
        NonFiniteValues found(picture.numbers(), stated_values(item, "", picture.numbers()));
        if (const auto fault = found.fault("the picture", !picture.is_buffer())) {
            warn(DiagnosticKind::nan, name, *fault);
            if (!picture.is_buffer()) made.non_finite = std::move(found.map);
        }
    }
    made.outputs.push_back({"", std::move(picture)});
    return made;
}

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
