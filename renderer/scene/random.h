#pragma once

#include <cstdint>

namespace frameproof {

/// SplitMix64 (Steele, Lea and Flood). Unlike the standard distributions, it gives the same numbers everywhere.
/// Scene files store seeds, so the sequence must never change.
class SeededRandom {
public:
    explicit SeededRandom(uint64_t start) : state_(start) {}

    uint64_t next() {
        uint64_t bits = state_ += 0x9E3779B97F4A7C15;
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
        return bits ^ (bits >> 31);
    }
    /// From `least` up to, but not including, `most`.
    double uniform(double least = 0, double most = 1) {
        return least + (most - least) * static_cast<double>(next() >> 11) * 0x1p-53;
    }
    int below(int count) { return static_cast<int>(next() % static_cast<uint64_t>(count)); }

private:
    uint64_t state_;
};

} // namespace frameproof
