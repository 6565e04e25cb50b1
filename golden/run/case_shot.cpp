#include "golden/run/case_shot.h"

#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"
#include "renderer/load/load.h"
#include "renderer/scene/scene.h"
#include "renderer/scene/statistics.h"

namespace frameproof {
namespace {

/// Without the "@2" of a mip level.
std::string resource_of(const std::string& output) {
    return output.substr(0, output.rfind('@'));
}

/// Empty if none of them writes it.
std::string last_writer(const std::vector<PassInfo>& passes, const std::string& output) {
    const std::string resource = resource_of(output);
    const auto last = std::find_if(passes.rbegin(), passes.rend(), [&](const PassInfo& pass) {
        return std::ranges::count(pass.writes, output) + std::ranges::count(pass.writes, resource) > 0;
    });
    return last == passes.rend() ? "" : last->name;
}

/// The passes on which those resources depend, in this frame or through one that persists.
std::set<std::string> contributing_passes(const std::vector<PassInfo>& passes, std::set<std::string> needed) {
    std::set<std::string> contributing;
    const std::vector<PassInfo> backwards(passes.rbegin(), passes.rend());
    for (size_t known = SIZE_MAX; known != contributing.size();) {
        known = contributing.size();
        for (const PassInfo& pass : backwards)
            if (std::ranges::any_of(pass.writes, [&](const std::string& name) { return needed.contains(name); })) {
                contributing.insert(pass.name);
                needed.insert(pass.reads.begin(), pass.reads.end());
            }
    }
    return contributing;
}

/// A scene that draws nothing needs no golden of its background, unless it has one, or the case checks nothing else.
bool checks_picture(const Case& item, const Input& input, const std::vector<PassInfo>& passes, bool golden_exists) {
    if (std::ranges::count(item.expectations, "", &Expectation::of) > 0) return true;
    const bool draws =
        !input.scene->meshes.empty() || input.settings.skybox || !last_writer(user_passes(passes), "output").empty();
    return item.has_golden && (draws || golden_exists || input.settings.outputs.empty());
}

/// Warns of each output that no pass writes, and when nothing that the input's passes write reaches a check.
void warn_of_unchecked_passes(const Case& item, const Input& input, const std::vector<PassInfo>& passes,
                              bool with_picture) {
    const std::vector<PassInfo> own = user_passes(passes);
    std::set<std::string> checked;
    for (const std::string& id : input.settings.outputs) {
        checked.insert({id, resource_of(id)});
        const auto resource = find_resource(*input.scene, resource_of(id));
        if (resource && !std::holds_alternative<FrameTexture>(*resource) && last_writer(passes, id).empty())
            warn(DiagnosticKind::unchecked, item.name,
                 format_text("no pass writes '{}', so it holds only its initial contents", id));
    }
    // The last pass reads the picture back, with the outputs.
    if (with_picture && !passes.empty()) checked.insert(passes.back().reads.begin(), passes.back().reads.end());
    const std::set<std::string> contributing = contributing_passes(passes, std::move(checked));
    if (own.empty() || std::ranges::any_of(own, [&](const PassInfo& pass) { return contributing.contains(pass.name); }))
        return;
    std::set<std::string> written;
    for (const PassInfo& pass : own) written.insert(pass.writes.begin(), pass.writes.end());
    warn(DiagnosticKind::unchecked, item.name,
         format_text("nothing that its passes write is compared; name it in 'outputs' or 'expect': {}",
                     join(std::vector(written.begin(), written.end()), ", ")));
}

CaseValues values_of(Frame& frame, const Settings& settings, const std::vector<PassInfo>& passes, bool with_picture) {
    frame.wait();
    CaseValues values{.size = settings.size};
    if (with_picture) values.picture = settings.bit_depth == 8 ? Operand(frame.pixels()) : Operand(frame.picture());
    for (const std::string& id : settings.outputs)
        values.outputs.push_back({id, frame.output(id), last_writer(passes, id)});
    return values;
}

} // namespace

bool share_input(const Case& one, const Case& other) {
    return one.is_rendered && other.is_rendered && one.frame && other.frame && one.input == other.input &&
           one.options == other.options && one.checked_outputs() == other.checked_outputs();
}

Input load_case_input(const Case& item) {
    Input input = load_input(item.input, item.options);
    input.settings.outputs = item.checked_outputs();
    return input;
}

void measure_input(const Input& input, CaseValues& values) {
    const SceneStatistics statistics = measure_scene(input);
    values.numbers = statistics.to_json();
    if (!statistics.bounds.empty()) values.bounds = statistics.bounds;
}

CaseShot::CaseShot(Renderer& renderer, const Case& item, Input input, std::vector<Diagnostic> warnings)
    : renderer_(renderer), first_(item), input_(std::move(input)), warnings_(std::move(warnings)) {
    measure_input(input_, measured_);
}

Frame CaseShot::submit(const Case& item) {
    blame(to_utf8(item.input), [&] { item.check_frame(input_.settings.frame_count()); });
    const DiagnosticLog* log = DiagnosticLog::current();
    const bool is_first = !shot_;
    std::ranges::for_each(warnings_, relay);
    if (is_first) shot_ = renderer_.prepare(input_);
    Frame frame = shot_->submit({.index = item.frame.value_or(0)});
    if (log && is_first) warnings_ = log->entries();
    return frame;
}

/// As with 'render', some views of a turntable may well be empty; only an input that never shows is refused.
/// It looks for itself, since the other frames may belong to another shard.
bool CaseShot::shows_in_sequence(int blank_frame) {
    bool shows = shows_.value_or(false);
    for (int index = 0; index < input_.settings.frame_count() && !shows && !shows_; ++index) {
        throw_if_interrupted();
        shows = index != blank_frame && !shot_.value().submit({.index = index}).is_blank();
    }
    return shows_.emplace(shows);
}

DrawnCase CaseShot::draw(const Case& item, bool golden_exists) {
    const int index = item.frame.value_or(0);
    Frame frame = submit(item);
    const std::vector<PassInfo> passes = shot_.value().passes();
    const bool with_picture = checks_picture(item, input_, passes, golden_exists);
    warn_of_unchecked_passes(item, input_, passes, with_picture);
    if (with_picture && frame.is_blank() && !shows_in_sequence(index)) shot_.value().refuse_blank();
    CaseValues values = values_of(frame, input_.settings, passes, with_picture);
    values.numbers = measured_.numbers;
    values.bounds = measured_.bounds;
    std::optional<NonFiniteCheck>& check = non_finite_.at(with_picture ? 1 : 0);
    if (!check) check.emplace(renderer_, input_, passes, with_picture);
    if (auto found = check->find(index)) {
        warn(DiagnosticKind::nan, item.name, found->message);
        values.non_finite = std::move(found->picture_map);
    }
    return {std::move(frame), std::move(values)};
}

} // namespace frameproof
