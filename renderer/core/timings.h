#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace frameproof {

/// Counts its own lifetime towards a named phase of the process, for --timings. Safe on any thread.
class TimedPhase {
public:
    explicit TimedPhase(std::string_view name);
    TimedPhase(const TimedPhase&) = delete;
    TimedPhase& operator=(const TimedPhase&) = delete;
    ~TimedPhase();

private:
    std::string_view name_;
    double start_;
};

struct PhaseTime {
    std::string name;
    double first_start = 0; // seconds since the process started
    double total = 0;       // summed over threads, so phases can add up to more than the process
    size_t count = 0;
};

/// The phases that have ended, in order of their first start.
std::vector<PhaseTime> phase_times();
/// For a worker process: the same, after which it counts from nothing.
std::vector<PhaseTime> take_phase_times();
void add_phase_time(const PhaseTime& time);
double seconds_since_start();

} // namespace frameproof
