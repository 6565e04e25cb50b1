#pragma once

#include "bench/run/plan.h"
#include "bench/run/sampler.h"
#include "renderer/core/error.h"

namespace frameproof::bench {

/// Makes one run with a program: run_in_process, or a stand-in for it.
using Launcher = std::function<RunReport(const Path& program, const RunRequest&)>;

/// One side of a measurement: a program, its workloads, and what has been measured of them. A workload that fails
/// becomes a benchmark with an error, and the others go on.
class Contender {
public:
    Contender(Path program, std::vector<Workload> workloads, const Sampling& sampling, Launcher launch);

    /// Draws the workload once, learns its device and settings, and returns its picture as a PNG.
    std::string try_out(size_t index);
    /// One timed run. Throws Error, for fail().
    Run run(size_t index);
    void fail(size_t index, const Error& error);

    /// Throws the first failure when no benchmark is left.
    void require_a_survivor() const;
    [[nodiscard]] ExitCode fault() const { return failure_ ? failure_->code() : ExitCode::ok; }
    [[nodiscard]] Result& result() { return result_; }

private:
    RunReport launch(size_t index, bool trial);

    Path program_;
    std::vector<Workload> workloads_; // in the order of the result's benchmarks
    Sampling sampling_;
    Launcher launch_;
    Result result_;
    std::optional<Error> failure_;
};

} // namespace frameproof::bench
