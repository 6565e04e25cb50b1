#include "bench/judge/comparison.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <set>

namespace frameproof::bench {
namespace {

std::string first_few(std::vector<std::string> items, std::string_view separator) {
    constexpr size_t most = 4;
    if (const size_t count = items.size(); count > most) {
        items.resize(most);
        items.push_back(format_text("and {} more", count - most));
    }
    return join(items, separator);
}

/// Empty when the two sides agree.
std::string difference_in(const std::string& key, const Properties& baseline, const Properties& candidate) {
    const auto shown = [&](const Properties& side) { return side.contains(key) ? "'" + side.at(key) + "'" : "unset"; };
    if (shown(baseline) == shown(candidate)) return "";
    return format_text("{} in the baseline and {} in the candidate", shown(baseline), shown(candidate));
}

std::vector<std::string> context_differences(const Result& baseline, const Result& candidate,
                                             std::span<const char* const> keys) {
    std::vector<std::string> differences;
    for (const std::string key : keys) {
        if (!baseline.context.contains(key) || !candidate.context.contains(key)) continue;
        if (const std::string difference = difference_in(key, baseline.context, candidate.context); !difference.empty())
            differences.push_back(format_text("{} is {}", key, difference));
    }
    return differences;
}

std::vector<std::string> differences_between(const Result& baseline, const Result& candidate) {
    std::vector<std::string> differences = context_differences(baseline, candidate, device_keys);

    std::map<std::pair<std::string, std::string>, std::vector<std::string>> names_by_difference;
    for (const Benchmark& benchmark : candidate.benchmarks) {
        const Benchmark* other = counterpart(baseline, candidate, benchmark);
        if (!other || other->settings.empty() || benchmark.settings.empty()) continue;
        Properties either = benchmark.settings;
        either.insert(other->settings.begin(), other->settings.end());
        for (const auto& [key, value] : either)
            if (const std::string difference = difference_in(key, other->settings, benchmark.settings);
                !difference.empty())
                names_by_difference[{key, difference}].push_back(benchmark.name);
    }
    for (const auto& [setting, names] : names_by_difference)
        differences.push_back(format_text("{} of {} is {}", setting.first, first_few(names, ", "), setting.second));
    return differences;
}

} // namespace

Verdict Comparison::verdict() const {
    return std::ranges::max(changes, {}, &BenchmarkChange::verdict).verdict;
}

const Benchmark* counterpart(const Result& baseline, const Result& candidate, const Benchmark& benchmark) {
    const auto is_single = [](const Result& side) { return side.benchmarks.size() == 1 && side.times_frames; };
    return is_single(baseline) && is_single(candidate) ? &baseline.benchmarks.front() : baseline.find(benchmark.name);
}

Comparison match_results(const Result& baseline, const Result& candidate) {
    Comparison comparison{.differences = differences_between(baseline, candidate)};
    // These are named but never refused: measuring an update of either is a good reason to compare.
    for (std::string& difference : context_differences(baseline, candidate, std::array{"runtime", "compiler"}))
        comparison.differences.push_back(std::move(difference));
    if (baseline.uses_busy_wait() != candidate.uses_busy_wait())
        comparison.differences.push_back(format_text(
            "only the {} was measured with a busy wait, which makes frames a little shorter; see --no-busy-wait",
            baseline.uses_busy_wait() ? "baseline" : "candidate"));
    std::set<const Benchmark*> matched;
    for (const Benchmark& benchmark : candidate.benchmarks) {
        if (const Benchmark* other = counterpart(baseline, candidate, benchmark))
            matched.insert(other);
        else
            comparison.only_in_candidate.push_back(benchmark.name);
    }
    for (const Benchmark& benchmark : baseline.benchmarks)
        if (!matched.contains(&benchmark)) comparison.only_in_baseline.push_back(benchmark.name);
    if (matched.empty())
        throw InputError(format_text("no benchmark is on both sides: {} has {}; {} has {}", baseline.source,
                                     first_few(comparison.only_in_baseline, ", "), candidate.source,
                                     first_few(comparison.only_in_candidate, ", ")));
    return comparison;
}

void refuse_differences(const Result& baseline, const Result& candidate) {
    const std::vector<std::string> differences = differences_between(baseline, candidate);
    if (differences.empty()) return;
    throw InputError(format_text("{} was measured on another device or with other settings than {}: {}. Measure both "
                                 "alike, or pass --force to compare them anyway",
                                 baseline.source, candidate.source, first_few(differences, "; ")));
}

Comparison compare_results(const Result& baseline, const Result& candidate, const Rules& rules) {
    Comparison comparison = match_results(baseline, candidate);
    comparison.threshold = rules.threshold;
    const size_t count = candidate.benchmarks.size() - comparison.only_in_candidate.size();
    const TestDesign design{.paired = false, .benchmarks = count};
    for (const Benchmark& benchmark : candidate.benchmarks)
        if (const Benchmark* other = counterpart(baseline, candidate, benchmark))
            comparison.changes.push_back(compare_benchmark(*other, benchmark, rules, design));
    return comparison;
}

} // namespace frameproof::bench
