#pragma once

#include "bench/judge/result.h"

#include <span>

namespace frameproof {
class Field;
}

namespace frameproof::bench {

/// The most that a measure may be.
struct Budget {
    std::string measure;
    double limit = 0;
    bool relative = false; // the limit is a fraction by which the baseline's value may be exceeded
    std::string benchmark; // empty: each one that has the measure
};

/// "draws=40", or "pixel_invocations=+10%". Throws InputError.
Budget parse_budget(std::string_view text);
/// The "budget" of a suite's case: {"draws": 40, "pixel_invocations": "+10%"}.
std::vector<Budget> read_budgets(const Field& object);
/// Throws InputError for a budget on something that frameproof never measures.
void refuse_unknown_measure(const Budget& budget);

struct BudgetCheck {
    [[nodiscard]] bool passed() const { return value && limit && *value <= *limit; }

    std::string benchmark;
    std::string measure;
    std::optional<double> value;
    std::optional<double> limit;
};

/// A budget that finds nothing to check has failed. A relative one applies only where there is a baseline.
std::vector<BudgetCheck> check_budgets(std::span<const Budget> budgets, const Result& candidate,
                                       const std::optional<Result>& baseline);

} // namespace frameproof::bench
