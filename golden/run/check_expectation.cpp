#include "golden/run/check.h"

#include "golden/compare/tolerance.h"
#include "golden/compare/value_differences.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/image/convert.h"

#include <cfloat>
#include <cmath>
#include <cstring>

namespace frameproof {
namespace {

/// A tolerance may leave single pixels to a metric, but an expectation has no other check.
int own_levels(const Tolerance& tolerance) {
    return tolerance.levels >= all_levels ? Tolerance().levels : tolerance.levels;
}

void require_inside(const Region& region, const Operand& found) {
    if (found.is_buffer())
        throw InputError("a buffer has no pixels; give 'floats' or 'integers' an 'offset', or an 'at' of one number");
    if (!lies_within(region, found.size()))
        throw InputError(format_text("the expectation of {} lies outside the {}x{} picture", to_text(region),
                                     found.size().width, found.size().height));
}

void check_color(const Expectation& expected, const Operand& found, const Tolerance& tolerance, CaseResult& result) {
    const Region& region = expected.region.value();
    require_inside(region, found);
    if (!is_unorm(found.type()))
        throw InputError(format_text("'color' is for 8 and 16 bits, and these are {}; use 'floats' or 'integers'",
                                     name_of(found.type())));
    const Image preview = found.view() ? Image() : to_preview(found.numbers());
    const PixelView picture = found.view().value_or(preview);
    const Image part =
        to_image({picture.row(region.y) + region.x, {region.width, region.height}, picture.stride, picture.alpha});
    const int within = static_cast<int>(expected.within.value_or(own_levels(tolerance)));
    const bool alpha_is_data = tolerance.alpha != Tolerance::Alpha::opacity;
    WrongPixels wrong;
    for (int y = 0; y < region.height; ++y)
        for (int x = 0; x < region.width; ++x)
            if (const int error = pixel_error(expected.color, part.at(x, y), alpha_is_data); error > within)
                wrong.add(x, y, error);
    if (wrong.count > 0) {
        result.where = region;
        result.reasons.push_back(format_text(
            "expected {} within {} at ({}, {}), found {}{}", to_text(expected.color), within, region.x + wrong.worst_x,
            region.y + wrong.worst_y, to_text(part.at(wrong.worst_x, wrong.worst_y)),
            wrong.count > 1 ? format_text("; {} pixels of {} are wrong", wrong.count, to_text(region)) : ""));
    }
    if (within >= all_levels)
        warn(DiagnosticKind::unchecked, expected.of,
             format_text("within {} levels, the expectation of {} cannot fail", within, to_text(region)));
}

/// Calls `visit` with the index of each value from which an expectation's values run on.
void for_each_start(const Expectation& expected, const Pixels& array, const std::function<void(size_t)>& visit) {
    const size_t channels = array.channels.size();
    if (!expected.region) return visit(expected.element ? *expected.element * channels : expected.offset);
    const Region region = clip(*expected.region, array.size);
    for (int y = region.y; y < region.y + region.height; ++y)
        for (int x = region.x; x < region.x + region.width; ++x)
            visit((static_cast<size_t>(y) * array.size.width + x) * channels);
}

/// A buffer of plain 32-bit words has no type but the one that an expectation gives it.
bool has_plain_words(const Pixels& array) {
    const auto& [name, type] = array.channels.front();
    return array.is_buffer && array.channels.size() == 1 && name.empty() && size_of(type) == 4;
}

/// The least and the greatest value of a type. A float may also be NaN, which breaks any bound.
std::pair<double, double> range_of(NumberType type) {
    if (!is_integer(type)) return is_unorm(type) ? std::pair(0.0, 1.0) : std::pair(-HUGE_VAL, HUGE_VAL);
    const double count = std::ldexp(1, 8 * static_cast<int>(size_of(type)));
    return type >= NumberType::int8 ? std::pair(-count / 2, count / 2 - 1) : std::pair(0.0, count - 1);
}

/// What `min` and `max` allow in one channel.
struct ChannelBounds {
    ChannelBounds(const Expectation& expected, size_t channel, NumberType type) {
        // A float that a shader wrote as 0.1 is not above a bound of 0.1.
        const auto bound = [&](const std::vector<double>& given, double none) {
            const double value = given.empty() ? none : given[expected.is_per_channel ? channel : 0];
            return type == NumberType::float32 ? static_cast<float>(value) : value;
        };
        min = bound(expected.min, -HUGE_VAL);
        max = bound(expected.max, HUGE_VAL);
        can_fail = is_float(type) || min > range_of(type).first || max < range_of(type).second;
        const NumberType shown = type == NumberType::float32 ? type : NumberType::float64;
        text = expected.min.empty()   ? "at most " + value_text(max, shown)
               : expected.max.empty() ? "at least " + value_text(min, shown)
                                      : format_text("{} to {}", value_text(min, shown), value_text(max, shown));
    }

    /// By how much a value lies outside them.
    [[nodiscard]] double excess(double value) const {
        return std::isnan(value) ? HUGE_VAL : value < min ? min - value : value > max ? value - max : 0;
    }

    double min = 0;
    double max = 0;
    bool can_fail = false;
    std::string text;
};

/// The elements that an expectation's bounds apply to, as rows. A buffer is one row.
Region bounded_region(const Expectation& expected, const Pixels& array) {
    if (!expected.element) return expected.region.value_or(Region{0, 0, array.size.width, array.size.height});
    if (*expected.element >= array.count())
        throw InputError(format_text("there is no element {}, but only {} in all", *expected.element, array.count()));
    const auto width = static_cast<size_t>(array.size.width);
    return {static_cast<int>(*expected.element % width), static_cast<int>(*expected.element / width), 1, 1};
}

void check_typed_bounds(const Expectation& expected, const Pixels& array, CaseResult& result) {
    const size_t channels =
        expected.is_per_channel ? std::max(expected.min.size(), expected.max.size()) : array.channels.size();
    if (channels > array.channels.size())
        throw InputError(format_text("there are bounds for {} channels, of {}", channels, array.channels.size()));
    std::vector<ChannelBounds> bounds;
    bounds.reserve(channels);
    for (size_t channel = 0; channel < channels; ++channel)
        bounds.emplace_back(expected, channel, array.channels[channel].type);
    if (std::ranges::none_of(bounds, &ChannelBounds::can_fail))
        warn(DiagnosticKind::unchecked, expected.of,
             format_text("a {} is always {}, so the expectation cannot fail", name_of(array.channels.front().type),
                         bounds.front().text));

    const auto described = [&](size_t element, size_t channel) {
        const NumberType type = array.channels[channel].type;
        return WrongValue{element, channel, place_text(array, element, channel), bounds[channel].text,
                          value_text(array.at(element, channel), is_unorm(type) ? NumberType::float32 : type)};
    };
    const Region region = bounded_region(expected, array);
    WrongPixels wrong;
    std::tuple<double, size_t, size_t> worst{0, 0, 0};
    std::vector<double> row(static_cast<size_t>(region.width));
    for (int y = region.y; y < region.y + region.height; ++y)
        for (size_t channel = 0; channel < channels; ++channel) {
            const size_t first = static_cast<size_t>(y) * array.size.width + region.x;
            array.read(first, channel, row);
            for (size_t x = 0; x < row.size(); ++x) {
                const double excess = bounds[channel].excess(row[x]);
                if (excess == 0) continue;
                wrong.add(region.x + static_cast<int>(x), y, 1);
                if (excess > std::get<0>(worst)) worst = {excess, first + x, channel};
                if (result.values.size() < most_listed_values) result.values.push_back(described(first + x, channel));
            }
        }
    if (wrong.count == 0) return;
    result.reasons.push_back(explain_wrong_value(described(std::get<1>(worst), std::get<2>(worst)), wrong.count - 1) +
                             (wrong.count > 1 ? ", and none is further out" : ""));
    if (!array.is_buffer) result.where = wrong.bounds();
}

/// The words of a raw buffer come as uint32, and may be floats.
void check_bounds(const Expectation& expected, const Pixels& array, CaseResult& result) {
    if (!has_plain_words(array) || array.channels.front().type != NumberType::uint32 ||
        expected.bounds_as == Expectation::Kind::integers)
        return check_typed_bounds(expected, array, result);
    Pixels floats = array;
    floats.channels.front().type = NumberType::float32;
    // Words that are all zeros or denormals as floats are integers.
    const bool may_be_floats =
        std::ranges::any_of(floats.floats(), [](float value) { return !(std::abs(value) < FLT_MIN); });
    const auto has_fraction = [](double bound) { return bound != std::floor(bound); };
    const bool has_fractions =
        std::ranges::any_of(expected.min, has_fraction) || std::ranges::any_of(expected.max, has_fraction);
    if (expected.bounds_as || (may_be_floats && has_fractions)) return check_typed_bounds(expected, floats, result);

    const size_t earlier = result.reasons.size();
    check_typed_bounds(expected, array, result);
    if (!may_be_floats) return;
    CaseResult as_floats;
    check_typed_bounds(expected, floats, as_floats);
    if (as_floats.reasons.empty() != (result.reasons.size() == earlier))
        throw InputError(
            R"(the bounds hold for only one reading of its words; add "as": "floats" or "as": "integers")");
}

/// Compares the values of one expectation, and keeps those that are wrong.
class ValueCheck {
public:
    ValueCheck(const Expectation& expected, const Pixels& array, const Tolerance& tolerance, CaseResult& result)
        : expected_(expected), array_(array), result_(result), tolerance_(tolerance) {
        if (expected.within || expected.relative || expected.ulps)
            tolerance_ = {.absolute = expected.within, .relative = expected.relative, .ulps = expected.ulps};
        else
            tolerance_.levels = own_levels(tolerance);
    }

    /// `first` counts values, from the array's first.
    void check_from(size_t first) {
        const size_t channels = array_.channels.size();
        if (first + expected_.values.size() > array_.count() * channels)
            throw InputError(format_text("{} values are expected from offset {}, but there are {} in all",
                                         expected_.values.size(), first, array_.count() * channels));
        for (size_t i = 0; i < expected_.values.size(); ++i)
            check_value(expected_.values[i], (first + i) / channels, (first + i) % channels);
    }

    void finish() {
        if (!can_fail_)
            warn(DiagnosticKind::unchecked, expected_.of,
                 format_text("the error allowed covers every {}, so the expectation cannot fail",
                             name_of(array_.channels.front().type)));
        if (wrong_.count == 0) return;
        result_.reasons.push_back(
            explain_wrong_value(first_wrong_, wrong_.count - 1, checked_, array_.count() * array_.channels.size()));
        if (!array_.is_buffer) result_.where = wrong_.bounds();
    }

private:
    [[nodiscard]] std::pair<double, NumberType> read(size_t element, size_t channel, double expected) const {
        const NumberType type = array_.channels[channel].type;
        if (!has_plain_words(array_)) return {array_.at(element, channel), type};
        uint32_t word = 0;
        std::memcpy(&word, &array_.bytes[element * sizeof word], sizeof word);
        if (expected_.kind == Expectation::Kind::floats) return {std::bit_cast<float>(word), NumberType::float32};
        if (expected < 0 || (type == NumberType::int32 && expected <= INT32_MAX))
            return {std::bit_cast<int32_t>(word), NumberType::int32};
        return {word, NumberType::uint32};
    }

    [[nodiscard]] bool counts_levels(NumberType type) const {
        return expected_.kind == Expectation::Kind::integers || is_integer(type);
    }
    [[nodiscard]] double as_stated(double value, NumberType type) const {
        return counts_levels(type) && is_unorm(type) ? std::rint(value * (type == NumberType::unorm8 ? 255 : 65535))
                                                     : value;
    }
    [[nodiscard]] bool forgives(double expected, double found, NumberType type) const {
        if (counts_levels(type)) return std::abs(as_stated(found, type) - expected) <= expected_.within.value_or(0);
        // An 8-bit value has only levels, unless the expectation says how far from it a float may be.
        const bool is_as_float = type == NumberType::unorm8 && (expected_.within || expected_.relative);
        return ValueTolerance(tolerance_, is_as_float ? NumberType::float32 : type).forgives(expected, found);
    }

    void check_value(double expected, size_t element, size_t channel) {
        auto [found, type] = read(element, channel, expected);
        ++checked_;
        can_fail_ = can_fail_ || is_float(type) || !forgives(expected, range_of(type).first, type) ||
                    !forgives(expected, range_of(type).second, type);
        if (forgives(expected, found, type)) return;
        found = as_stated(found, type);
        if (!is_float(type)) type = counts_levels(type) ? NumberType::float64 : NumberType::float32;
        const auto width = static_cast<size_t>(array_.size.width);
        wrong_.add(static_cast<int>(element % width), static_cast<int>(element / width), 1);
        if (wrong_.count > most_listed_values) return;
        const WrongValue value{element, channel, place_text(array_, element, channel),
                               value_text(expected, NumberType::float64), value_text(found, type)};
        if (wrong_.count == 1) first_wrong_ = value;
        if (result_.values.size() < most_listed_values) result_.values.push_back(value);
    }

    const Expectation& expected_;
    const Pixels& array_;
    CaseResult& result_;
    Tolerance tolerance_;
    size_t checked_ = 0;
    bool can_fail_ = false;
    WrongPixels wrong_;
    WrongValue first_wrong_;
};

} // namespace

void check_expectation(const Expectation& expected, const Operand& found, const Tolerance& tolerance,
                       CaseResult& result) {
    if (expected.kind == Expectation::Kind::color) return check_color(expected, found, tolerance, result);
    const Pixels& array = found.numbers();
    if (expected.region) require_inside(*expected.region, found);
    if (expected.kind == Expectation::Kind::bounds) return check_bounds(expected, array, result);
    if (expected.region && expected.repeats && expected.values.size() > array.channels.size())
        throw InputError(format_text("each pixel of a 'region' has {} values, not {}", array.channels.size(),
                                     expected.values.size()));
    ValueCheck check(expected, array, tolerance, result);
    for_each_start(expected, array, [&](size_t first) { check.check_from(first); });
    check.finish();
}

std::set<size_t> stated_values(const Case& item, const std::string& id, const Pixels& values) {
    std::set<size_t> indices;
    for (const Expectation& expected : item.expectations) {
        const size_t count =
            expected.kind == Expectation::Kind::color ? values.channels.size() : expected.values.size();
        if (expected.of == id)
            for_each_start(expected, values, [&](size_t first) {
                for (size_t index = first; index < first + count; ++index) indices.insert(indices.end(), index);
            });
    }
    return indices;
}

} // namespace frameproof
