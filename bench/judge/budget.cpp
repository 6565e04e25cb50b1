#include "bench/judge/budget.h"

#include "bench/judge/comparison.h"
#include "renderer/core/document.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/quantity.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof::bench {
namespace {

std::optional<Budget> budget_from(std::string_view measure, std::string_view limit) {
    const bool relative = limit.starts_with('+') && limit.ends_with('%');
    const auto number =
        relative ? parse_number(limit.substr(1, limit.size() - 2)) : parse_quantity(limit, unit_of(measure));
    if (measure.empty() || !number || *number < 0) return std::nullopt;
    return Budget{std::string(measure), relative ? *number / 100 : *number, relative};
}

/// Empty when frameproof measures it.
std::string unknown_measure_fault(std::string_view measure) {
    std::vector<std::string_view> known{"frame_ms",     "p95_ms",    "p99_ms",        "cpu_ms",
                                        "gpu_ms",       "wait_ms",   "png_ms",        "load_ms",
                                        "device_ms",    "upload_ms", "pipelines_ms",  "flagged_frames",
                                        "pass_ms/NAME", "max_ms",    "dropped_frames"};
    known.insert(known.end(), counter_names.begin(), counter_names.end());
    if (measure.starts_with(pass_prefix) || is_counter(measure) || std::ranges::find(known, measure) != known.end())
        return "";
    return format_text("unknown measure '{}'{}", measure, suggest(measure, known));
}

} // namespace

Budget parse_budget(std::string_view text) {
    const size_t equals = text.rfind('=');
    if (equals != std::string_view::npos)
        if (const auto budget = budget_from(trim(text.substr(0, equals)), trim(text.substr(equals + 1))))
            return *budget;
    throw InputError(format_text("--budget: expected MEASURE=LIMIT or MEASURE=+PERCENT%, found '{}'", text));
}

std::vector<Budget> read_budgets(const Field& object) {
    std::vector<Budget> budgets;
    for (const auto& [measure, limit] : object.members()) {
        if (const std::string fault = unknown_measure_fault(measure); !fault.empty()) limit.fail(fault);
        const auto budget = budget_from(measure, limit.is<double>() ? format_text("{}", limit.number()) : limit.text());
        if (!budget) limit.fail("expected a limit of 0 or more, or growth over the baseline such as \"+10%\"");
        budgets.push_back(*budget);
    }
    return budgets;
}

void refuse_unknown_measure(const Budget& budget) {
    if (const std::string fault = unknown_measure_fault(budget.measure); !fault.empty())
        throw InputError("--budget: " + fault);
}

std::vector<BudgetCheck> check_budgets(std::span<const Budget> budgets, const Result& candidate,
                                       const std::optional<Result>& baseline) {
    std::vector<BudgetCheck> checks;
    for (const Budget& budget : budgets) {
        bool measured = false;
        for (const Benchmark& benchmark : candidate.benchmarks) {
            const auto value = benchmark.value(budget.measure);
            if (!value || (!budget.benchmark.empty() && budget.benchmark != benchmark.name)) continue;
            measured = true;
            if (!budget.relative) {
                checks.push_back({benchmark.name, budget.measure, value, budget.limit});
            } else if (const Benchmark* other = baseline ? counterpart(*baseline, candidate, benchmark) : nullptr) {
                const auto before = other->value(budget.measure);
                checks.push_back({benchmark.name, budget.measure, value,
                                  before ? std::optional(*before + *before * budget.limit) : std::nullopt});
            }
        }
        if (!measured) checks.push_back({budget.benchmark, budget.measure});
    }
    return checks;
}

} // namespace frameproof::bench
