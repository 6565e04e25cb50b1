#pragma once

#include <cmath>
#include <numbers>
#include <random>

namespace frameproof::bench {

/// For seeded simulations. The standard's distributions differ between libraries; its engines do not.
class TestRandom {
public:
    double uniform() { return (static_cast<double>(engine_() >> 11) + 0.5) * 0x1p-53; }
    double normal() {
        const double radius = std::sqrt(-2 * std::log(uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

private:
    std::mt19937_64 engine_{1};
};

} // namespace frameproof::bench
