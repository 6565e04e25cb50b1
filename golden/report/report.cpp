#include "golden/report/report.h"

#include "bench/report/report.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/os/system.h"

#include <algorithm>
#include <map>
#include <set>

namespace frameproof {

namespace {

std::set<std::string> adapters_of(const RunResults& run) {
    std::set<std::string> adapters;
    for (const CaseResult& result : run.cases)
        if (result.adapter) adapters.insert(to_json_text(result.adapter->to_json()));
    return adapters;
}

} // namespace

Report Report::load(const std::vector<Path>& inputs) {
    std::vector<RunResults> runs;
    std::vector<bench::Outcome> outcomes;
    std::vector<std::string> absent;
    std::map<std::string, Path> by_contents;
    for (const Path& input : inputs) {
        std::error_code error;
        const bool is_folder = is_directory(input, error);
        const Path file = is_folder ? input / results_file : input;
        // A command that could not start leaves no file, or an empty one if its output was redirected.
        const bool is_absent = !exists(file, error) && !error;
        if (is_absent || (is_regular_file(file, error) && is_empty(file, error))) {
            absent.push_back(format_text("{} is {}", to_utf8(relative_path(file)), is_absent ? "missing" : "empty"));
            continue;
        }
        const Document document = Document::load(file);
        if (const auto [first, is_new] = by_contents.emplace(to_json_text(document.json, false), input); !is_new)
            throw InputError(to_utf8(input), first->second == input
                                                 ? "these results are named twice"
                                                 : "these results are the same as " + to_utf8(first->second));
        if (is_folder || document.json.find("suite_from_results"))
            runs.push_back(RunResults::load(file));
        else
            outcomes.push_back(bench::read_verdict(document));
    }
    if (runs.empty() && outcomes.empty()) throw InputError("there is nothing to report: " + join(absent, ", "));
    Report report(std::move(runs), bench::Overview(std::move(outcomes)));
    report.absent_inputs_ = std::move(absent);
    return report;
}

std::vector<Report::Entry> Report::entries() const {
    std::vector<Entry> entries;
    for (const RunResults& run : runs_)
        for (const CaseResult& result : run.cases) entries.push_back({&run, &result});
    std::ranges::stable_sort(entries, [](const Entry& a, const Entry& b) {
        return std::tie(a.result->status, a.result->name) < std::tie(b.result->status, b.result->name);
    });
    return entries;
}

std::vector<std::string> Report::missing_shards() const {
    constexpr size_t longest_list = 20;
    // Shards belong together when they share out the same cases, wherever each machine keeps the suite. A suite that
    // ran on several systems has each of its shards that many times.
    std::map<std::tuple<std::string_view, std::string_view, int>, std::vector<const RunResults*>> groups;
    for (const RunResults& run : runs_) groups[{run.suite_hash, run.selection, run.shard.count}].push_back(&run);

    std::vector<std::string> sentences = absent_inputs_;
    for (const auto& [key, group] : groups) {
        const int count = std::get<int>(key);
        std::vector<int> copies(static_cast<size_t>(count));
        std::map<int, std::set<std::set<std::string>>> devices; // a shard that ran again on the same ones counts once
        int expected = 0;
        for (const RunResults* run : group) {
            ++copies[static_cast<size_t>(run->shard.index - 1)];
            auto& seen = devices[run->shard.index];
            seen.insert(adapters_of(*run));
            expected = std::max(expected, static_cast<int>(seen.size()));
        }
        std::vector<std::string> missing;
        for (size_t i = 0; i < copies.size() && missing.size() <= longest_list; ++i)
            if (copies[i] < expected)
                missing.push_back(missing.size() < longest_list ? format_text("{}/{}", i + 1, count) : "...");
        std::string_view other;
        for (const RunResults& run : runs_)
            if (run.suite == group.front()->suite && std::ranges::count(group, &run) == 0)
                other = run.suite_hash != group.front()->suite_hash ? ", or of another version of the suite"
                                                                    : ", or ran with other filters or another count";
        if (!missing.empty())
            sentences.push_back(format_text("{}: {} {} {} missing{}", group.front()->suite,
                                            missing.size() == 1 ? "shard" : "shards", join(missing, ", "),
                                            missing.size() == 1 ? "is" : "are", other));
    }
    return sentences;
}

std::vector<std::string> Report::repeats() const {
    std::vector<std::string> sentences;
    std::map<std::tuple<std::string_view, std::string_view, std::string_view, int, int, std::set<std::string>>, Path>
        seen;
    for (const RunResults& run : runs_) {
        const auto [first, is_new] = seen.try_emplace(
            {run.suite, run.suite_hash, run.selection, run.shard.index, run.shard.count, adapters_of(run)}, run.folder);
        if (!is_new)
            sentences.push_back(format_text("{}: shard {}/{} is in both {} and {}", run.suite, run.shard.index,
                                            run.shard.count, to_utf8(relative_path(first->second)),
                                            to_utf8(relative_path(run.folder))));
    }
    sentences.insert(sentences.end(), benchmarks_.repeats().begin(), benchmarks_.repeats().end());
    return sentences;
}

std::vector<std::string> Report::unused_goldens() const {
    std::set<std::string> names;
    for (const RunResults& run : runs_) names.insert(run.unused_goldens.begin(), run.unused_goldens.end());
    return {names.begin(), names.end()};
}

std::vector<std::string> Report::run_warnings() const {
    std::set<std::string> warnings;
    for (const RunResults& run : runs_)
        for (std::string& warning : run.warnings()) warnings.insert(std::move(warning));
    return {warnings.begin(), warnings.end()};
}

std::string Report::origin_of(const RunResults& run) const {
    bool has_other_suite = false;
    for (const RunResults& other : runs_) {
        const bool is_other_shard = other.selection == run.selection && other.shard.count == run.shard.count &&
                                    other.shard.index != run.shard.index;
        if (&other == &run || is_other_shard) continue;
        if (other.suite == run.suite) return format_text("{} in {}", run.suite, to_utf8(relative_path(run.folder)));
        has_other_suite = true;
    }
    return has_other_suite ? run.suite : "";
}

std::string Report::title() const {
    std::set<std::string> names;
    for (const RunResults& run : runs_) names.insert(run.suite);
    return join(std::vector(names.begin(), names.end()), ", ");
}

std::string Report::tally() const {
    std::map<Status, size_t> counts;
    for (const RunResults& run : runs_)
        for (const CaseResult& result : run.cases) ++counts[result.status];
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [status, count] : counts)
        parts.push_back(format_text("{} {}{}", count, status_names[static_cast<size_t>(status)],
                                    (status == Status::error || status == Status::known) && count > 1 ? "s" : ""));
    const auto fails_for_unused = [](const RunResults& run) {
        return std::ranges::any_of(
            run.findings, [](const Diagnostic& one) { return one.kind == DiagnosticKind::unused && one.fails(); });
    };
    if (std::ranges::any_of(runs_, fails_for_unused)) {
        const size_t count = unused_goldens().size();
        parts.push_back(format_text("{} unused golden{}", count, count > 1 ? "s" : ""));
    }
    if (counts.empty()) parts.insert(parts.begin(), "no cases");
    std::set<std::string> failures;
    for (const RunResults& run : runs_)
        for (const Diagnostic& finding : run.findings)
            if (finding.fails() && finding.kind != DiagnosticKind::unused) failures.insert(finding.text());
    if (!failures.empty())
        parts.push_back(format_text("{} failure{} of the suite", failures.size(), failures.size() > 1 ? "s" : ""));
    size_t warnings = run_warnings().size() - failures.size();
    for (const RunResults& run : runs_)
        for (const CaseResult& result : run.cases) warnings += result.warnings.size();
    if (warnings > 0) parts.push_back(format_text("{} warning{}", warnings, warnings > 1 ? "s" : ""));
    return join(parts, ", ");
}

bool Report::tests_passed() const {
    return std::ranges::all_of(runs_, [](const RunResults& run) { return run.exit_code() == ExitCode::ok; });
}

std::string Report::verdicts() const {
    const std::string caveat = missing_shards().empty() ? "" : "; the report is incomplete";
    if (benchmarks_.empty()) return tally() + caveat;
    const std::string rest =
        format_text("{} ({}){}", benchmarks_.passed() ? "passed" : "failed", benchmarks_.tally(), caveat);
    if (runs_.empty()) return "Benchmarks " + rest;
    return format_text("Tests {} ({}); benchmarks {}", tests_passed() ? "passed" : "failed", tally(), rest);
}

std::string Report::elsewhere_note() const {
    ptrdiff_t count = 0;
    for (const RunResults& run : runs_) count += std::ranges::count_if(run.cases, &CaseResult::elsewhere);
    if (count == 0) return "";
    return format_text("{} used tolerance-elsewhere: {} from another adapter or driver",
                       count == 1 ? "1 case" : format_text("{} cases", count),
                       count == 1 ? "its golden is" : "their goldens are");
}

std::string status_note(const CaseResult& result) {
    if (result.status == Status::known) return "known failure: " + result.known_failure;
    if (result.status == Status::flaky) return format_text("it passed only on try {}", result.tries);
    return result.tries > 1 ? format_text("it failed each of {} tries", result.tries) : "";
}

std::string approve_hint(const RunResults& run) {
    if (std::ranges::none_of(run.cases, &CaseResult::approvable)) return "";
    const std::string folder = to_utf8(relative_path(run.folder));
    return "frameproof approve " + os::shell_quote(folder.starts_with('-') ? "./" + folder : folder) +
           (run.id.empty() ? "" : " --run " + os::shell_quote(run.id));
}

void stage_reports(const RunResults& run, const std::optional<Path>& junit, OutputBatch& batch) {
    const Report report({run});
    batch.add(run.folder / html_file, to_html(report, run.folder));
    batch.add(run.folder / markdown_file, to_markdown(report));
    batch.add(junit.value_or(run.folder / junit_file), to_junit(report));
    batch.add(run.folder / results_file, to_json_text(run.to_json()));
}

} // namespace frameproof
