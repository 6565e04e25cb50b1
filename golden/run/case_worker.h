#pragma once

#include "golden/run/case_runner.h"
#include "renderer/os/worker.h"

namespace frameproof {

/// What a program must serve for run_case_in.
extern const os::WorkerJob case_job;

/// As CaseRunner::run, in a worker's process, which reads the suite's file for itself and serves only this run.
/// Throws WorkerFailure when that process crashes.
CaseOutcome run_case_in(os::Worker& worker, const Suite& suite, const Case& item, const RunOptions& options);

} // namespace frameproof
