#pragma once

#include "bench/judge/capture.h"
#include "bench/run/plan.h"
#include "bench/run/sampler.h"
#include "renderer/core/error.h"
#include "renderer/jobs/file_stamps.h"

#include <deque>

namespace frameproof::bench {

/// How runs are made: in real processes, or by stand-ins for them.
struct Launchers {
    std::function<RunReport(const Path& program, const RunRequest&)> frameproof;
    std::function<os::CommandOutput(const os::UserCommand&, std::string_view extension)> command = os::run_user_command;
};

/// One side of a measurement: its workloads, and what has been measured of them. A workload that fails becomes a
/// benchmark with an error, and the others go on.
class Runner {
public:
    /// `program` is the frameproof build that renders the inputs.
    Runner(Path program, const Sampling& sampling, CaptureOptions capture, Launchers launchers);

    /// Adds a workload's benchmark. A command is run once, untimed, and adds one for each name that it reports.
    void add(const Workload& workload);
    /// Draws an input once, learns its device and settings, and returns its picture as a PNG. A command is asked for
    /// its picture only with `needs_picture`.
    std::string dry_run(size_t index, bool needs_picture);
    /// Asks a command for a picture, if it can make one, to learn whether that is blank.
    void look_for_blank(size_t index);
    /// A program that does not say which adapter it used is taken to use that of the other side's, if that one says.
    void presume_adapter_of(const Runner& other);
    /// Whether the dry runs allow a busy wait. It is used only after use_busy_wait().
    [[nodiscard]] bool can_busy_wait() const { return can_busy_wait_.value_or(false); }
    void use_busy_wait();

    /// One timed run. Throws Error, for fail().
    Run run(size_t index);
    void fail(size_t index, const Error& error);
    void throw_if_all_failed() const;

    [[nodiscard]] Result& result() { return result_; }
    [[nodiscard]] const std::vector<Budget>& budgets() const { return budgets_; }

private:
    /// One process can measure several benchmarks, which keep its runs here until their turn.
    using PendingRuns = std::map<std::string, std::deque<Run>>;

    struct Source {
        Workload workload;
        std::string reported_name;
        std::shared_ptr<PendingRuns> pending;
        FileStamps files;    // the program, and what it renders
        std::string adapter; // of the dry run
    };

    void add_benchmark(Source source, std::string name);
    void watch(Source& source, const Path& file);
    std::string take_picture(size_t index);
    Run next_run(size_t index);
    RunReport render(size_t index, bool trial);
    std::vector<NamedRun> run_command(const Workload& workload);
    void record_adapter(const AdapterInfo& adapter);

    Path program_;
    Sampling sampling_;
    CaptureOptions capture_;
    Launchers launchers_;
    std::vector<Source> sources_; // in the order of the result's benchmarks
    std::vector<Budget> budgets_;
    std::optional<AdapterInfo> stated_adapter_; // by the first command that did
    std::optional<bool> can_busy_wait_;
    Result result_;
    std::optional<Error> failure_;
};

} // namespace frameproof::bench
