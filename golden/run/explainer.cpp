#include "golden/run/explainer.h"

#include "golden/run/first_difference.h"
#include "golden/run/objects.h"
#include "renderer/core/format.h"
#include "renderer/os/processor.h"
#include "renderer/scene/scene.h"
#include "version.h"

#include <algorithm>

namespace frameproof {

const RunRecord& Explainer::run_of(const std::string& id) {
    if (!run_) {
        const Input& input = drawing_.input();
        const std::string& text = input.settings.scene_text;
        const std::string suite = text.empty() ? "" : to_utf8(relative_path(input.scene->file));
        digests_.reserve(inputs_.size());
        for (const std::string& file : inputs_)
            digests_.push_back(file == suite ? FileDigest::of_inline_scene(text) : FileDigest::of(file, inputs_));
        run_ = RunRecord{adapter_,
                         os::processor_kind(),
                         std::string(version),
                         {digests_.begin(), digests_.end()},
                         record_writes(drawing_, frame_)};
    }
    run_->result = run_->written.result_of(id);
    return *run_;
}

std::optional<Json> Explainer::renewed_record(const Golden& golden, const std::string& id) {
    if (!golden.adapter || golden.adapter->variant() != adapter_.variant()) return std::nullopt;
    const std::optional<RunRecord> then = RunRecord::of(golden);
    const RunRecord& now = run_of(id);
    const auto is_stale = [&] {
        if (!then || then->files != now.files || !adapter_.changes_since(then->adapter).empty()) return true;
        // Colleagues with different processors would otherwise take turns to rewrite every golden.
        if (then->processor != now.processor) return false;
        const WriteRecord& before = then->written;
        if (before.frame != now.written.frame) return true;
        if (before.frames.empty() || now.written.frames.empty())
            return before.frames.empty() != (now.written.frames.empty() || now.written.writes.empty());
        return WriteComparison(before, now.written).has_changes();
    };
    return is_stale() ? std::optional(now.to_json(*golden.adapter)) : std::nullopt;
}

std::string Explainer::why_incomparable(const RunRecord& golden, std::string_view name) const {
    const auto another = [&](std::string_view what) { return format_text("{}'s run had another {}", name, what); };
    if (golden.adapter.name != adapter_.name) return another("adapter");
    if (golden.adapter.driver != adapter_.driver) return another("driver");
    if (golden.adapter.runtime != adapter_.runtime) return another("Direct3D 12 runtime");
    if (golden.adapter.compiler != adapter_.compiler) return another("shader compiler");
    if (golden.processor != run_->processor) return another(format_text("kind of processor ({})", golden.processor));
    if (golden.written.frame != frame_) return format_text("{} is of frame {}", name, golden.written.frame);
    if (run_->written.frames.empty())
        return format_text("its frames make more than {} writes", WriteRecord::most_digests);
    if (!golden.result && !run_->result) return "no pass writes what failed";
    return golden.written.frames.empty() ? format_text("{} has no record of its writes", name) : "";
}

void Explainer::find_first_difference(const RunRecord& golden, Explanation& explanation) {
    const WriteRecord& written = run_->written;
    // Each trial draws the frame up to three times. What is not tried may matter.
    constexpr size_t most_trials = 16;
    std::map<size_t, bool> trials;
    const auto matters = [&](size_t write) {
        if (const auto tried = trials.find(write); tried != trials.end()) return tried->second;
        if (!written.writes[write].can_fill || trials.size() == most_trials) return true;
        return trials[write] = depends_on(drawing_, written, run_->result.value(), write);
    };
    const auto first = WriteComparison(golden.written, written).first_difference(golden.result, run_->result, matters);
    if (first_ && !(first && first->order < *first_)) return;
    explanation.first_difference.reset();
    if (!first) {
        explanation.unknown = format_text("its passes write what {}'s record says", explanation.reference());
        return;
    }
    first_ = first->order;
    const Explanation::Difference& difference = first->difference;
    if (!first->is_certain) {
        explanation.unknown = format_text("what the pass '{}' writes to '{}' may differ from run to run",
                                          difference.pass, difference.resource);
    } else if (first->is_builtin && golden.version != run_->version) {
        explanation.unknown =
            format_text("{}'s run had the built-in passes of frameproof {}", explanation.reference(), golden.version);
    } else {
        explanation.unknown.clear();
        explanation.first_difference = difference;
    }
}

void Explainer::explain(const Golden& golden, const std::string& id, Explanation& explanation) {
    const std::optional<RunRecord> then = RunRecord::of(golden);
    std::string obstacle = golden.adapter ? "the golden has no record of its run" : "";
    if (then) {
        run_of(id);
        if (!explanation.changed_inputs) explanation.changed_inputs.emplace();
        std::vector<std::string>& changed = *explanation.changed_inputs;
        for (size_t index = 0; index < inputs_.size(); ++index)
            if (!then->files.contains(digests_[index]) && std::ranges::count(changed, inputs_[index]) == 0)
                changed.push_back(inputs_[index]);
        obstacle = why_incomparable(*then, explanation.reference());
    }
    if (then && obstacle.empty())
        find_first_difference(*then, explanation);
    else if (!first_)
        explanation.unknown = obstacle;
}

std::optional<Image> Explainer::explain_pixels(const Image& heat_map, Explanation& explanation) const {
    return find_objects(drawing_, frame_, heat_map, explanation);
}

} // namespace frameproof
