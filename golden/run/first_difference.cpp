#include "golden/run/first_difference.h"

#include <algorithm>

namespace frameproof {
namespace {

const WriteDigest& digest_at(const WriteRecord& record, size_t frames_back, size_t write) {
    return record.frames[record.frames.size() - 1 - frames_back][write];
}

void keep_earlier(std::optional<WriteComparison::Found>& first, std::optional<WriteComparison::Found> other) {
    if (other && (!first || other->order < first->order)) first = std::move(other);
}

} // namespace

WriteComparison::WriteComparison(const WriteRecord& golden, const WriteRecord& run)
    : golden_(golden), run_(run), frames_(std::min(golden.frames.size(), run.frames.size())),
      in_golden_(run.writes.size()), in_run_(golden.writes.size()) {
    const auto same_level = [&](size_t old, size_t write) {
        return golden.writes[old].resource == run.writes[write].resource &&
               golden.writes[old].mip == run.writes[write].mip;
    };
    const auto same_name = [&](size_t old, size_t write) {
        return same_level(old, write) && golden.writes[old].pass == run.writes[write].pass;
    };
    const auto same_values = [&](size_t old, size_t write) {
        const WriteDigest& first = digest_at(run, frames_ - 1, write);
        return first != WriteDigest{} && first == digest_at(golden, frames_ - 1, old);
    };
    has_same_names_ = golden.writes.size() == run.writes.size();
    for (size_t write = 0; has_same_names_ && write < run.writes.size(); ++write)
        has_same_names_ = same_name(write, write);
    // A pass with no id is named by its place among those of its shader, so values say more than names do.
    if (!has_same_names_) {
        pair_up([&](size_t old, size_t write) { return same_name(old, write) && same_values(old, write); });
        pair_up([&](size_t old, size_t write) { return same_level(old, write) && same_values(old, write); });
        pair_up(same_values);
    }
    pair_up(same_name);
    pair_up(same_level);
    pair_up([&](size_t old, size_t write) {
        return golden.writes[old].pass == run.writes[write].pass && golden.writes[old].mip == run.writes[write].mip;
    });
}

void WriteComparison::pair_up(const std::function<bool(size_t, size_t)>& is_match) {
    for (size_t write = 0; write < in_golden_.size(); ++write)
        for (size_t old = 0; !in_golden_[write] && old < in_run_.size(); ++old)
            if (!in_run_[old] && is_match(old, write)) {
                in_golden_[write] = old;
                in_run_[old] = write;
            }
}

WriteComparison::State WriteComparison::state_of(size_t frames_back, std::optional<size_t> write) const {
    if (!write || !in_golden_[*write]) return State::different;
    const WriteDigest& then = digest_at(golden_, frames_back, *in_golden_[*write]);
    const WriteDigest& now = digest_at(run_, frames_back, *write);
    const bool is_steady = then.exact != 0 && now.exact != 0;
    if (is_steady && then.exact == now.exact) return State::same;
    if (then.unordered == 0 || now.unordered == 0) return is_steady ? State::different : State::uncertain;
    if (then.unordered != now.unordered) return State::different;
    // Only the order differs. Where it was seen to vary, a later write that held steady does not depend on it.
    return is_steady ? State::uncertain : State::same;
}

bool WriteComparison::has_changes() const {
    if (!has_same_names_ || golden_.frames.size() != run_.frames.size()) return true;
    for (size_t frames_back = 0; frames_back < frames_; ++frames_back)
        for (size_t write = 0; write < run_.writes.size(); ++write)
            if (state_of(frames_back, write) == State::different) return true;
    return false;
}

std::set<WriteComparison::Step> WriteComparison::chains(const WriteRecord& record, size_t result,
                                                        const Follows& follows) const {
    std::set<Step> found;
    const auto is_new = [&](const Step& step) {
        return step.first < frames_ && !found.contains(step) &&
               state_of(step.first, &record == &run_ ? step.second : in_run_[step.second]) != State::same;
    };
    std::vector<Step> pending;
    if (is_new({0, result})) pending.push_back(*found.emplace(0, result).first);
    while (!pending.empty()) {
        const auto [frames_back, write] = pending.back();
        pending.pop_back();
        for (const WriteInfo::Source& source : record.writes[write].sources)
            if (const Step step{frames_back + (source.previous_frame ? 1 : 0), source.write};
                is_new(step) && follows(source))
                pending.push_back(*found.insert(step).first);
    }
    return found;
}

std::optional<WriteComparison::Found> WriteComparison::first_written(size_t result, const Follows& follows) const {
    using enum Explanation::Difference::Change;
    std::optional<Found> first;
    for (const auto& [frames_back, index] : chains(run_, result, follows)) {
        const WriteInfo& write = run_.writes[index];
        const int frame = run_.frame - static_cast<int>(frames_back);
        keep_earlier(first, Found{{frame, static_cast<int>(2 * index)},
                                  {write.pass, write.resource, write.mip, frame, in_golden_[index] ? values : added},
                                  state_of(frames_back, index) == State::different,
                                  write.is_builtin});
    }
    return first;
}

std::optional<WriteComparison::Found> WriteComparison::first_removed(size_t golden_result) const {
    std::optional<Found> first;
    for (const auto& [frames_back, index] : chains(golden_, golden_result, [](const auto&) { return true; })) {
        if (in_run_[index]) continue;
        int place = -1; // just after the last write before it that is still there
        for (size_t before = 0; before < index; ++before)
            if (in_run_[before]) place = static_cast<int>(2 * *in_run_[before] + 1);
        const WriteInfo& write = golden_.writes[index];
        const int frame = run_.frame - static_cast<int>(frames_back);
        keep_earlier(first,
                     Found{{frame, place},
                           {write.pass, write.resource, write.mip, frame, Explanation::Difference::Change::removed}});
    }
    return first;
}

std::optional<WriteComparison::Found>
WriteComparison::first_difference(std::optional<size_t> golden_result, std::optional<size_t> result,
                                  const std::function<bool(size_t)>& matters) const {
    std::optional<Found> first;
    if (result) {
        first = first_written(*result, [](const auto&) { return true; });
        const std::optional<Found> through_reads = first_written(*result, &WriteInfo::Source::is_read);
        if (first && first->order != through_reads->order)
            first = first_written(
                *result, [&](const WriteInfo::Source& source) { return source.is_read || matters(source.write); });
    }
    if (golden_result) keep_earlier(first, first_removed(*golden_result));
    return first;
}

} // namespace frameproof
