#pragma once

#include "golden/run/check.h"

#include <functional>

namespace frameproof {

class Watch;

/// Runs each case once, side by side. One that cannot be loaded or drawn gets the status `error`, and the rest go on.
struct CasePool {
    /// A command's cases must be those of its pictures. Throws OutputError.
    void run(const std::vector<Case>& cases) const;

    CheckOptions checks;
    int jobs = 0;
    Watch* watch = nullptr; // which keeps the devices
    /// Takes the files that a case's result calls for, on any thread, as soon as there are any.
    std::function<void(size_t index, const std::vector<CaseFile>&)> on_files;
    /// Called for each case, on any thread but one at a time.
    std::function<void(size_t index, CaseResult)> on_result;
};

} // namespace frameproof
