#include "bench/judge/budget.h"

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
    std::vector<std::string_view> known{"frame_ms",     "p95_ms",         "p99_ms",       "cpu_ms",    "gpu_ms",
                                        "wait_ms",      "png_ms",         "load_ms",      "device_ms", "upload_ms",
                                        "pipelines_ms", "flagged_frames", "pass_ms/NAME", "max_ms",    "dropped_frames",
                                        "mean_ms",      "counter/NAME"};
    known.insert(known.end(), counter_names.begin(), counter_names.end());
    if (measure.starts_with(pass_prefix) || is_counter(measure) || std::ranges::find(known, measure) != known.end())
        return "";
    return format_text("unknown measure '{}'{}", measure, suggest(measure, known));
}

} // namespace

bool is_counter(std::string_view measure) {
    return measure.starts_with(counter_prefix) ||
           std::ranges::find(counter_names, measure.substr(0, measure.find('/'))) != counter_names.end();
}

std::array<uint64_t, counter_names.size()> counter_values(const FrameCounters& counters) {
    return {counters.draws,
            counters.dispatches,
            counters.primitives,
            counters.vertex_invocations,
            counters.pixel_invocations,
            counters.compute_invocations,
            counters.gpu_memory_bytes};
}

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

} // namespace frameproof::bench
