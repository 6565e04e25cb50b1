#pragma once

#include "golden/run/results.h"

#include <functional>

namespace frameproof {

class Watch;

struct RunOptions {
    Path results = "frameproof-results";
    std::optional<Path> junit; // where that report goes, if not with the results
    Selection selection;
    Shard shard;
    std::optional<Tolerance> tolerance; // replaces the preset of every case
    bool update = false;                // write the goldens of the cases that fail
    bool per_adapter = false;           // write them for this adapter alone
    bool fail_on_unused = false;
    bool ignore_budgets = false;
    int jobs = 0;                 // how many cases run at once; 0 chooses
    int retries = 0;              // how many more tries a case gets that fails
    std::optional<Suite> against; // what this draws takes the place of the goldens
    Watch* watch = nullptr;       // keeps the results of the cases that no saved file affects
    /// Called for each try of each case, on any thread but one at a time.
    std::function<void(const CaseResult&, size_t done, size_t total)> on_result;
    /// Called before any golden is replaced, so none is if it throws. Files that it adds appear with the goldens.
    std::function<void(const RunResults&, OutputBatch&)> on_finish;
};

/// As select_cases, with each command of which a filter may choose a picture.
std::vector<const Case*> choose_cases(const Suite& suite, const RunOptions& options);

/// Runs the chosen cases, and keeps the pictures of those that fail in the results folder. A case that cannot be
/// loaded or rendered gets the status `error`, and the run goes on. Throws OutputError, and InputError for a selection
/// that leaves nothing to check.
RunResults run_suite(const Suite& suite, const RunOptions& options);

/// With RunOptions::watch, call this first. False if the run would only repeat the last.
bool begin_watched_run(const Suite& suite, const RunOptions& options);

} // namespace frameproof
