#pragma once

#include "renderer/core/frame_stats.h"

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof {
class Field;
}

namespace frameproof::bench {

/// Followed by the name of a pass, this names its GPU time.
inline constexpr std::string_view pass_prefix = "pass_ms/";

/// Followed by a name, this is a counter of another program's own: the most that it counted in a frame.
inline constexpr std::string_view counter_prefix = "counter/";

/// The measures that are the same in every run on one device.
inline constexpr std::array<std::string_view, 7> counter_names{
    "draws",           "dispatches", "primitives", "vertex_invocations", "pixel_invocations", "compute_invocations",
    "gpu_memory_bytes"};

/// Whether a measure is one of those, of the whole frame or, as "draws/shadows", of one pass; or another
/// program's counter.
bool is_counter(std::string_view measure);

/// In the order of counter_names.
std::array<uint64_t, counter_names.size()> counter_values(const FrameCounters& counters);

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

} // namespace frameproof::bench
