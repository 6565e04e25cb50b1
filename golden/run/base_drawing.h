#pragma once

#include "golden/run/check.h"
#include "golden/run/runner.h"
#include "renderer/os/scratch_folder.h"

namespace frameproof {

/// For --against: what another suite draws now, as goldens in a temporary folder.
class BaseDrawing {
public:
    /// Draws the cases of `base` that have the names of `cases`.
    BaseDrawing(const Suite& base, const std::vector<Case>& cases, const RunOptions& options);

    /// How to check a case against them.
    [[nodiscard]] CheckOptions checks() const { return checks_; }
    /// As GoldenFolder::unused_by, and then the names of the chosen cases that only the base has.
    [[nodiscard]] std::vector<std::string> unused_by(const Suite& suite, const Selection& selection) const;
    /// Says why the base gave a case nothing to compare with, and offers nothing for approval.
    void conclude(const Case& item, CaseResult& result) const;

private:
    const Suite& base_;
    os::ScratchFolder scratch_;
    CheckOptions checks_;
    std::map<std::string, CaseResult> failures_;
};

} // namespace frameproof
