#include "golden/suite/expectation.h"

#include "golden/suite/case_keys.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/image/color.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <climits>
#include <cmath>
#include <functional>

namespace frameproof {
namespace {

std::vector<int> whole_numbers(const Field& field, size_t count, int most, std::string_view form) {
    if (!field.is<Json::Array>() || field.items().size() != count) field.fail(format_text("expected {}", form));
    std::vector<int> numbers;
    for (const Field& item : field.items()) numbers.push_back(static_cast<int>(item.integer(0, most)));
    return numbers;
}

Rgba8 read_expected_color(const Field& field) {
    constexpr std::string_view form = R"("#RRGGBB", "#RRGGBBAA", "transparent", [R, G, B] or [R, G, B, A])";
    if (field.is<std::string>()) {
        const auto color = field.text() == "transparent" ? Rgba8{} : parse_hex_color(field.text());
        if (!color) field.fail(format_text("expected {}", form));
        return *color;
    }
    const bool has_alpha = field.is<Json::Array>() && field.items().size() == 4;
    const auto levels = whole_numbers(field, has_alpha ? 4 : 3, 255, form);
    const auto level = [&](size_t i) { return static_cast<uint8_t>(i < levels.size() ? levels[i] : 255); };
    return {level(0), level(1), level(2), level(3)};
}

double read_expected_float(const Field& field) {
    if (!field.is<std::string>()) return field.number();
    const std::string word = to_lower(field.text());
    if (word == "nan") return NAN;
    if (word == "inf" || word == "infinity") return INFINITY;
    if (word == "-inf" || word == "-infinity") return -INFINITY;
    field.fail(R"(expected a number, "NaN", "Infinity" or "-Infinity")");
}

/// Lists may nest, so that each element of a buffer can have a list of its own.
void read_expected_values(const Field& field, Expectation& expectation) {
    if (!field.is<Json::Array>()) {
        expectation.values.push_back(expectation.kind == Expectation::Kind::floats
                                         ? read_expected_float(field)
                                         : static_cast<double>(field.integer(INT32_MIN, UINT32_MAX)));
        return;
    }
    if (field.items().empty()) field.fail("has no values, so it could never fail");
    for (const Field& item : field.items()) read_expected_values(item, expectation);
}

void read_expected_bounds(const Field& field, Expectation& expectation) {
    field.allow_only({"of", "min", "max", "as", "at", "region"});
    constexpr std::array<std::string_view, 2> readings{"floats", "integers"};
    if (const auto as = field.find("as"))
        expectation.bounds_as = as->choice(readings) == 0 ? Expectation::Kind::floats : Expectation::Kind::integers;
    expectation.kind = Expectation::Kind::bounds;
    for (const auto& [key, bounds] : {std::pair{"min", &expectation.min}, {"max", &expectation.max}}) {
        const auto given = field.find(key);
        if (!given) continue;
        expectation.is_per_channel |= given->is<Json::Array>();
        for (const Field& item : one_or_many(*given)) bounds->push_back(item.number(-FLT_MAX, FLT_MAX));
        if (bounds->empty()) given->fail("has no values, so it could never fail");
    }
    if (expectation.min.empty() || expectation.max.empty()) return;
    if (expectation.min.size() != expectation.max.size())
        field.fail("'min' and 'max' need as many values as each other");
    if (!std::ranges::equal(expectation.min, expectation.max, std::less_equal())) field.fail("'min' is above 'max'");
}

void read_expected_place(const Field& field, Expectation& expectation) {
    const auto offset = field.find("offset");
    const auto at = field.find("at");
    const auto region = field.find("region");
    const bool is_color = expectation.kind == Expectation::Kind::color;
    if (is_color && (offset || at.has_value() == region.has_value())) field.fail("needs either 'at' or 'region'");
    if ((offset && (at || region)) || (at && region)) field.fail("takes only one of 'offset', 'at' and 'region'");
    if (offset) {
        expectation.offset = static_cast<size_t>(offset->integer(0, INT_MAX));
    } else if (region) {
        expectation.region = read_region(*region);
        expectation.repeats = true;
    } else if (at && !is_color && (at->is<double>() || at->items().size() == 1)) {
        expectation.element = static_cast<size_t>((at->is<double>() ? *at : at->items()[0]).integer(0, INT_MAX));
    } else if (at) {
        const auto place = whole_numbers(*at, 2, INT_MAX - 1, "[X, Y]");
        expectation.region = Region{place[0], place[1], 1, 1};
    }
}

} // namespace

Expectation read_expectation(const Field& field) {
    using enum Expectation::Kind;
    field.allow_only({"of", "color", "floats", "integers", "min", "max", "as", "offset", "at", "region", "within",
                      "relative", "ulps"});
    Expectation expectation;
    if (const auto of = field.find("of")) expectation.of = of->text();
    int kinds = 0;
    for (const auto& [key, kind] : {std::pair{"color", color}, {"floats", floats}, {"integers", integers}}) {
        const auto given = field.find(key);
        if (!given) continue;
        ++kinds;
        expectation.kind = kind;
        if (kind == color)
            expectation.color = read_expected_color(*given);
        else
            read_expected_values(*given, expectation);
    }
    const bool has_bounds = field.find("min") || field.find("max");
    if (kinds != (has_bounds ? 0 : 1))
        field.fail("needs one of 'color', 'floats' and 'integers', or else 'min' or 'max'");
    if (has_bounds) read_expected_bounds(field, expectation);
    if (!has_bounds && field.find("as")) field.fail("'as' is for 'min' and 'max'");
    read_expected_place(field, expectation);

    if (const auto within = field.find("within"))
        expectation.within =
            expectation.kind == color ? static_cast<double>(within->integer(0, 254)) : within->number(0, FLT_MAX);
    if (const auto relative = field.find("relative")) expectation.relative = relative->number(0, FLT_MAX);
    if (const auto ulps = field.find("ulps")) expectation.ulps = static_cast<double>(ulps->integer(0, UINT32_MAX));
    if (expectation.kind != floats && (expectation.relative || expectation.ulps))
        field.fail("'relative' and 'ulps' are for 'floats'; use 'within'");
    return expectation;
}

Region read_region(const Field& field) {
    const auto numbers = whole_numbers(field, 4, limits::image_side, "[X, Y, WIDTH, HEIGHT]");
    if (numbers[2] == 0 || numbers[3] == 0) field.fail("the region has no pixels");
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

} // namespace frameproof
