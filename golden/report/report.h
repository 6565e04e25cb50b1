#pragma once

#include "bench/report/overview.h"
#include "golden/run/results.h"

namespace frameproof {

/// The runs of one report: a single one, the shards of a suite, or several suites; and any benchmarks.
class Report {
public:
    struct Entry {
        const RunResults* run;
        const CaseResult* result;
    };

    explicit Report(std::vector<RunResults> runs, bench::Overview benchmarks = {})
        : runs_(std::move(runs)), benchmarks_(std::move(benchmarks)) {}
    /// Reads results folders, and files that `bench --json` printed. One that is absent or empty is a missing shard.
    /// Throws InputError, also for results that are given twice, and when there are none.
    static Report load(const std::vector<Path>& inputs);

    [[nodiscard]] const std::vector<RunResults>& runs() const { return runs_; }
    [[nodiscard]] const bench::Overview& benchmarks() const { return benchmarks_; }
    /// Every case, failures first.
    [[nodiscard]] std::vector<Entry> entries() const;
    /// A sentence for each suite of which some shards are here and others are not, and for each absent input.
    [[nodiscard]] std::vector<std::string> missing_shards() const;
    /// A sentence for each shard and benchmark that is here twice, from one device.
    [[nodiscard]] std::vector<std::string> repeats() const;
    [[nodiscard]] std::vector<std::string> unused_goldens() const;
    /// Those that are about no one case.
    [[nodiscard]] std::vector<std::string> run_warnings() const;
    /// What tells a run's cases from others of the same name: its suite, and its folder if that is not enough. Empty
    /// when all the runs are shards of one.
    [[nodiscard]] std::string origin_of(const RunResults& run) const;
    /// The names of the suites.
    [[nodiscard]] std::string title() const;
    /// "2 failed, 1 missing, 40 passed".
    [[nodiscard]] std::string tally() const;
    [[nodiscard]] bool tests_passed() const;
    /// "Tests failed (2 failed, 40 passed); benchmarks passed (3 unchanged)". Without benchmarks, the tally.
    [[nodiscard]] std::string verdicts() const;
    /// A sentence on how many cases were held to "tolerance-elsewhere"; empty when none was.
    [[nodiscard]] std::string elsewhere_note() const;

private:
    std::vector<RunResults> runs_;
    bench::Overview benchmarks_;
    std::vector<std::string> absent_inputs_;
};

/// What stands before a case's reasons: that it is a known failure, or how many tries it had. May be empty.
std::string status_note(const CaseResult& result);

/// The command that approves every candidate of a run; empty when it has none.
std::string approve_hint(const RunResults& run);

/// Adds results.json and the three reports of one run to the batch. `junit` is where that one goes, if not with the
/// others.
void stage_reports(const RunResults& run, const std::optional<Path>& junit, OutputBatch& batch);

std::string to_junit(const Report& report);
/// Short enough for a comment on a pull request. When room runs out, the reasons go before the names do.
std::string to_markdown(const Report& report);
/// One page, to be written into that folder, that holds its script and as much of its pictures as fits in 48 MB.
/// Throws InputError when a results folder lacks a picture.
std::string to_html(const Report& report, const Path& page_folder);

} // namespace frameproof
