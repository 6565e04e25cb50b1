#include "golden/compare/value_tolerance.h"

#include "golden/compare/tolerance.h"
#include "renderer/core/format.h"

#include <limits>

namespace frameproof {

NumberType narrower_type(NumberType one, NumberType other) {
    using enum NumberType;
    if (is_integer(one) && is_integer(other)) return one;
    if (is_integer(one) || is_integer(other)) return float64; // a narrower float would round the integers
    for (const NumberType type : {unorm8, unorm16, float16, float32})
        if (one == type || other == type) return type;
    return float64;
}

ValueTolerance::ValueTolerance(const Tolerance& tolerance, NumberType type) {
    if (type == NumberType::float16 || type == NumberType::float32) {
        const int mantissa_bits = type == NumberType::float16 ? 10 : 23;
        dropped_bits_ = 52 - mantissa_bits;
        least_normal_ = type == NumberType::float16 ? 0x1p-14 : 0x1p-126;
        least_step_ = std::ldexp(least_normal_, -mantissa_bits);
    } else if (type != NumberType::float64) {
        steps_per_unit_ = is_integer(type) ? 1 : type == NumberType::unorm8 ? 255 : 65535;
    }

    if (is_integer(type)) return;
    if (tolerance.levels >= all_levels) {
        absolute_ = std::numeric_limits<double>::infinity();
    } else if (type == NumberType::unorm8 || (is_unorm(type) && !has_float_limit(tolerance))) {
        steps_ = forgiven_steps(tolerance, type == NumberType::unorm16);
    } else {
        const Tolerance limits = with_float_limits(tolerance);
        absolute_ = limits.absolute.value_or(0);
        relative_ = limits.relative.value_or(0);
        steps_ = limits.ulps.value_or(0);
    }
}

std::string value_text(double value, NumberType type) {
    if (std::isnan(value)) return "NaN";
    if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
    if (is_unorm(type)) return format_text("{:g}", value * (type == NumberType::unorm8 ? 255 : 65535));
    if (type == NumberType::float16 || type == NumberType::float32) return format_text("{}", static_cast<float>(value));
    return format_text("{}", value);
}

std::string channel_text(const Pixels& array, size_t channel) {
    const std::string& name = array.channels.at(channel).name;
    if (!name.empty() || array.channels.size() == 1) return name;
    return array.is_buffer || array.channels.size() > 4 ? std::to_string(channel) : std::string(1, "RGBA"[channel]);
}

std::string place_text(const Pixels& array, size_t element, size_t channel) {
    const std::string name = channel_text(array, channel);
    if (array.is_buffer) return format_text("[{}]{}{}", element, name.empty() ? "" : ".", name);
    const auto width = static_cast<size_t>(array.size.width);
    return format_text("({}, {}){}{}", element % width, element / width, name.empty() ? "" : " ", name);
}

std::string explain_wrong_value(const WrongValue& first, size_t more, size_t checked, size_t all) {
    const std::string text = format_text("{}: expected {}, found {}", first.place, first.expected, first.found);
    if (checked == 1 && all > 1) return text + "; it is the only value that the expectation states";
    return format_text("{}; {}{} wrong", text, checked < all ? format_text("of the {} stated, ", checked) : "",
                       more == 0   ? "no other value is"
                       : more == 1 ? "1 more value is"
                                   : format_text("{} more values are", more));
}

} // namespace frameproof
