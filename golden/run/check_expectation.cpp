#include "golden/run/check.h"

#include "golden/compare/tolerance.h"
#include "golden/compare/value_differences.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/image/convert.h"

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
        if (wrong_.count == 0) return;
        result_.reasons.push_back(
            explain_wrong_value(first_wrong_, wrong_.count - 1, checked_, array_.count() * array_.channels.size()));
        if (!array_.is_buffer) result_.where = wrong_.bounds();
    }

private:
    /// A buffer of plain words has no type but the one that the expectation gives it.
    [[nodiscard]] std::pair<double, NumberType> read(size_t element, size_t channel, double expected) const {
        const auto& [name, type] = array_.channels[channel];
        if (!array_.is_buffer || !name.empty() || array_.channels.size() > 1 || size_of(type) != 4)
            return {array_.at(element, channel), type};
        uint32_t word = 0;
        std::memcpy(&word, &array_.bytes[element * sizeof word], sizeof word);
        if (expected_.kind == Expectation::Kind::floats) return {std::bit_cast<float>(word), NumberType::float32};
        if (expected < 0 || (type == NumberType::int32 && expected <= INT32_MAX))
            return {std::bit_cast<int32_t>(word), NumberType::int32};
        return {word, NumberType::uint32};
    }

    void check_value(double expected, size_t element, size_t channel) {
        auto [found, type] = read(element, channel, expected);
        ++checked_;
        bool is_right = false;
        if (expected_.kind == Expectation::Kind::integers || is_integer(type)) {
            if (is_unorm(type)) found = std::rint(found * (type == NumberType::unorm8 ? 255 : 65535));
            is_right = std::abs(found - expected) <= expected_.within.value_or(0);
            type = is_float(type) ? type : NumberType::float64;
        } else {
            // An 8-bit value has only levels, unless the expectation says how far from it a float may be.
            is_right = ValueTolerance(tolerance_, type == NumberType::unorm8 && (expected_.within || expected_.relative)
                                                      ? NumberType::float32
                                                      : type)
                           .forgives(expected, found);
            type = is_float(type) ? type : NumberType::float32;
        }
        if (is_right) return;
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
    WrongPixels wrong_;
    WrongValue first_wrong_;
};

} // namespace

void check_expectation(const Expectation& expected, const Operand& found, const Tolerance& tolerance,
                       CaseResult& result) {
    if (expected.kind == Expectation::Kind::color) return check_color(expected, found, tolerance, result);
    const Pixels& array = found.numbers();
    if (expected.region) require_inside(*expected.region, found);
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
