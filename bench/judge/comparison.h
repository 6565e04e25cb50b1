#pragma once

#include "bench/judge/change.h"

namespace frameproof::bench {

/// The keys of a result's context that must agree for its times to be compared with another's. Not the host's name or
/// its clock speed, which change between runs on like machines.
inline constexpr std::array device_keys{"adapter", "driver", "system", "num_cpus", "library_build_type"};

struct Comparison {
    [[nodiscard]] Verdict verdict() const;

    double threshold = 0;
    bool interleaved = false;
    std::vector<BenchmarkChange> changes;
    std::vector<std::string> only_in_baseline;
    std::vector<std::string> only_in_candidate;
    std::vector<std::string> differences; // in device or settings
};

/// The baseline of a candidate's benchmark, or null. Names decide, except that two results of frameproof with one
/// benchmark each are matched whatever their inputs were called.
const Benchmark* counterpart(const Result& baseline, const Result& candidate, const Benchmark& benchmark);

/// A comparison with no changes yet: what each side lacks, and how their devices and settings differ.
/// Throws InputError when they have no benchmark in common.
Comparison match_results(const Result& baseline, const Result& candidate);

/// Throws InputError when the results come from different devices or settings.
void refuse_differences(const Result& baseline, const Result& candidate);

/// Judges results that were measured apart.
Comparison compare_results(const Result& baseline, const Result& candidate, const Rules& rules);

} // namespace frameproof::bench
