#include "golden/run/check_expectation.h"

#include "golden/compare/tolerance.h"
#include "golden/compare/value_differences.h"
#include "renderer/core/format.h"
#include "renderer/image/convert.h"

#include <cstring>

namespace frameproof {
namespace {

void require_inside(const Region& region, const Operand& found) {
    if (found.is_buffer())
        throw InputError("a buffer has no pixels; give 'floats' or 'integers' an 'offset', or an 'at' of one number");
    if (!lies_within(region, found.size()))
        throw InputError(format_text("the expectation of {} lies outside the {}x{} picture", to_text(region),
                                     found.size().width, found.size().height));
}

std::optional<std::string> check_color(const Expectation& expected, const Operand& found, const Tolerance& tolerance,
                                       CaseResult& result) {
    const Region& region = expected.region.value();
    require_inside(region, found);
    if (!is_unorm(found.type()))
        throw InputError(format_text("'color' is for 8 and 16 bits, and these are {}; use 'floats' or 'integers'",
                                     name_of(found.type())));
    const Image preview = found.view() ? Image() : to_preview(found.numbers());
    const PixelView picture = found.view().value_or(preview);
    const Image part =
        to_image({picture.row(region.y) + region.x, {region.width, region.height}, picture.stride, picture.alpha});
    const int within = static_cast<int>(expected.within.value_or(tolerance.levels));
    const bool alpha_is_data = tolerance.alpha == Tolerance::Alpha::data;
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
        return format_text("with levels={}, the expectation of {} cannot fail; give it 'within'", within,
                           to_text(region));
    if (expected.color.a == 0 && expected.color != Rgba8{} && tolerance.alpha == Tolerance::Alpha::unstated)
        return format_text("the colour of {} is not checked under alpha 0; add alpha=data to the tolerance",
                           to_text(expected.color));
    return std::nullopt;
}

/// Compares the values of one expectation, and keeps those that are wrong.
class ValueCheck {
public:
    ValueCheck(const Expectation& expected, const NumberArray& array, const Tolerance& tolerance, CaseResult& result)
        : expected_(expected), array_(array), result_(result), tolerance_(tolerance) {
        if (expected.within || expected.relative || expected.ulps)
            tolerance_ = {.absolute = expected.within, .relative = expected.relative, .ulps = expected.ulps};
        else if (tolerance.levels >= all_levels)
            tolerance_.levels = Tolerance().levels;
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
        result_.reasons.push_back(explain_wrong_value(first_wrong_, wrong_.count - 1));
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
        bool is_right = false;
        if (expected_.kind == Expectation::Kind::integers || is_integer(type)) {
            const bool is_code = is_unorm(type);
            const double steps = type == NumberType::unorm8 ? 1 : 257;
            if (is_code) found = std::rint(found * 255 * steps);
            is_right = std::abs(found - expected) <= expected_.within.value_or(is_code ? tolerance_.levels * steps : 0);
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
    const NumberArray& array_;
    CaseResult& result_;
    Tolerance tolerance_;
    WrongPixels wrong_;
    WrongValue first_wrong_;
};

} // namespace

std::optional<std::string> check_expectation(const Expectation& expected, const Operand& found,
                                             const Tolerance& tolerance, CaseResult& result) {
    if (expected.kind == Expectation::Kind::color) return check_color(expected, found, tolerance, result);
    const NumberArray& array = found.numbers();
    const size_t channels = array.channels.size();
    ValueCheck check(expected, array, tolerance, result);
    if (const auto& region = expected.region) {
        require_inside(*region, found);
        if (expected.repeats && expected.values.size() > channels)
            throw InputError(
                format_text("each pixel of a 'region' has {} values, not {}", channels, expected.values.size()));
        for (int y = region->y; y < region->y + region->height; ++y)
            for (int x = region->x; x < region->x + region->width; ++x)
                check.check_from((static_cast<size_t>(y) * array.size.width + x) * channels);
    } else {
        check.check_from(expected.element ? *expected.element * channels : expected.offset);
    }
    check.finish();
    return std::nullopt;
}

} // namespace frameproof
