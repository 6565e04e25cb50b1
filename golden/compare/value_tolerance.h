#pragma once

#include "golden/compare/compare.h"
#include "golden/compare/kernels.h"

#include <bit>
#include <cmath>

namespace frameproof {

/// The type in whose steps two values are compared: the one with less precision.
NumberType narrower_type(NumberType one, NumberType other);

/// What a tolerance forgives in one channel. docs/compare.md gives the rule.
class ValueTolerance {
public:
    ValueTolerance(const Tolerance& tolerance, NumberType type);

    /// How many neighbouring values of the type lie from one finite value to the other, once both are rounded to it.
    [[nodiscard]] double steps_between(double one, double other) const {
        if (steps_per_unit_ > 0) return std::abs(std::rint(one * steps_per_unit_) - std::rint(other * steps_per_unit_));
        const uint64_t from = steps_from_zero(one);
        const uint64_t to = steps_from_zero(other);
        return static_cast<double>((one < 0) != (other < 0) ? from + to : from > to ? from - to : to - from);
    }
    /// For finite values that lie `steps` apart.
    [[nodiscard]] bool forgives(double expected, double found, double steps) const {
        const double error = std::abs(found - expected);
        return error <= absolute_ || error <= relative_ * std::abs(expected) || steps <= steps_;
    }
    /// For any values.
    [[nodiscard]] bool forgives(double expected, double found) const {
        if (std::isfinite(expected) && std::isfinite(found))
            return forgives(expected, found, steps_between(expected, found));
        return expected == found || (std::isnan(expected) && std::isnan(found));
    }
    /// None unless the type is a half or a float.
    [[nodiscard]] std::optional<FloatLimits> float_limits() const {
        if (dropped_bits_ == 0) return std::nullopt;
        return FloatLimits{absolute_, relative_, steps_, dropped_bits_, least_normal_, least_step_};
    }

private:
    [[nodiscard]] uint64_t steps_from_zero(double value) const {
        const auto bits = std::bit_cast<uint64_t>(std::abs(value));
        if (dropped_bits_ == 0) return bits;
        if (std::abs(value) < least_normal_) return static_cast<uint64_t>(std::rint(std::abs(value) / least_step_));
        // A float's bits count its steps. These are a double's, with the type's bias and rounded to the nearest even.
        const uint64_t rebiased = bits - std::bit_cast<uint64_t>(least_normal_ / 2);
        return (rebiased + (uint64_t{1} << (dropped_bits_ - 1)) - 1 + (rebiased >> dropped_bits_ & 1)) >> dropped_bits_;
    }

    double absolute_ = 0;
    double relative_ = 0;
    double steps_ = 0;
    double steps_per_unit_ = 0; // for integers and unorms
    int dropped_bits_ = 0;      // of a double's mantissa
    double least_normal_ = 0;
    double least_step_ = 0;
};

/// The shortest text that tells the value from its neighbours of that type. A unorm is given as its integer.
std::string value_text(double value, NumberType type);
/// A channel's name, or its number if it has none; empty for the only one when that has none.
std::string channel_text(const Pixels& array, size_t channel);
/// "[12]" or "[12].position.x" in a buffer, and "(3, 4) R" in a picture.
std::string place_text(const Pixels& array, size_t element, size_t channel);
/// Gives the place, both values, and how many more are wrong, of those that were `checked` among `all`.
std::string explain_wrong_value(const WrongValue& first, size_t more, size_t checked = 0, size_t all = 0);

} // namespace frameproof
