#pragma once

#include "golden/suite/suite.h"

#include <functional>

namespace frameproof {

/// Calls `emit` with each case that an entry of "cases" stands for: one for each combination of its matrix and globs.
/// Refuses more than `room` of them before it makes any.
void expand_entry(const Case& defaults, const Field& entry, size_t room, const std::function<void(Case)>& emit);

[[noreturn]] void refuse_case_count(const Field& entry);
/// None unless the entry finds its files by a glob.
std::optional<CaseGlob> glob_of(const Field& entry);

} // namespace frameproof
