#include "renderer/core/timings.h"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <utility>

namespace frameproof {
namespace {

const auto process_start = std::chrono::steady_clock::now();
std::mutex phase_mutex;
std::vector<PhaseTime> phases;

} // namespace

TimedPhase::TimedPhase(std::string_view name) : name_(name), start_(seconds_since_start()) {}

TimedPhase::~TimedPhase() {
    add_phase_time({std::string(name_), start_, seconds_since_start() - start_, 1});
}

void add_phase_time(const PhaseTime& time) {
    const std::scoped_lock lock(phase_mutex);
    auto phase = std::ranges::find(phases, time.name, &PhaseTime::name);
    if (phase == phases.end()) phase = phases.insert(phase, {time.name, time.first_start});
    phase->total += time.total;
    phase->count += time.count;
}

std::vector<PhaseTime> take_phase_times() {
    const std::scoped_lock lock(phase_mutex);
    return std::exchange(phases, {});
}

std::vector<PhaseTime> phase_times() {
    const std::scoped_lock lock(phase_mutex);
    std::vector<PhaseTime> sorted = phases;
    std::ranges::sort(sorted, {}, &PhaseTime::first_start);
    return sorted;
}

double seconds_since_start() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - process_start).count();
}

} // namespace frameproof
