#include "golden/compare/compare.h"

#include "golden/compare/compare_pictures.h"
#include "golden/compare/heat_map.h"
#include "golden/compare/matched_arrays.h"
#include "golden/compare/tolerance.h"
#include "golden/compare/value_differences.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/timings.h"
#include "renderer/image/convert.h"

#include <limits>

namespace frameproof {
namespace {

std::vector<Rgba16> rgba16_of(const Pixels& picture) {
    std::vector<Rgba16> pixels(picture.count());
    picture.bytes.copy(reinterpret_cast<char*>(pixels.data()), pixels.size() * sizeof(Rgba16));
    return pixels;
}

Comparison compare_rgba(const Pixels& reference, const Pixels& test, const CompareOptions& options) {
    const auto is_16_bit = [](const Pixels& picture) { return picture.channels[0].type == NumberType::unorm16; };
    std::array<Image, 2> high_bytes;
    const auto view_of = [&](const Pixels& picture, Image& copy) {
        return is_16_bit(picture) ? PixelView(copy = to_preview(picture)) : rgba8_view(picture);
    };
    const PixelView expected = view_of(reference, high_bytes[0]);
    const PixelView found = view_of(test, high_bytes[1]);
    if (!is_16_bit(reference) || !is_16_bit(test)) return compare_pictures({expected, found, options}, options);
    return compare_pictures({expected, found, options, rgba16_of(reference), rgba16_of(test)}, options);
}

std::string explain_wrong_values(const Pixels& test, const ValueDifferences& found, const Tolerance& tolerance) {
    const size_t more = found.values.wrong - 1;
    std::string text = explain_wrong_value(found.listed.front(), more);
    if (more > 0 && !test.is_buffer) text += format_text(", within {}", to_text(found.wrong.bounds()));
    if (tolerance.pixels > 0)
        text += format_text(", where {} {} may be", tolerance.pixels, test.is_buffer ? "elements" : "pixels");
    return text;
}

Image draw_value_heat_map(const Pixels& reference, const ValueDifferences& found) {
    Image map = to_preview(reference);
    size_t index = 0;
    for (int y = 0; y < map.size.height; ++y)
        for (int x = 0; x < map.size.width; ++x, ++index) {
            const uint8_t error = found.error_map[index];
            const bool is_ignored = !found.ignored.empty() && found.ignored[index] != 0;
            map.pixels[index] = error == not_finite_error ? not_finite_color
                                : error > 0               ? heat_color(error, found.wrong_map[index] != 0)
                                                          : heat_background(map.pixels[index], is_ignored, x, y);
        }
    return map;
}

bool exceeds_display(const Pixels& picture) {
    for (size_t element = 0; element < picture.count(); ++element)
        for (size_t c = 0; c < picture.channels.size(); ++c)
            if (const double value = picture.at(element, c); value < 0 || value > 1) return true;
    return false;
}

/// Drift, FLIP and SSIM are defined for what a display shows, so they see the previews.
void check_appearance(const Pixels& reference, const Pixels& test, const CompareOptions& options, Comparison& result) {
    const Tolerance& given = options.tolerance;
    if (test.is_buffer || is_integer(test.channels.front().type)) {
        if (given.flip || given.ssim)
            add_finding(result, options, DiagnosticKind::unchecked,
                        "FLIP and SSIM are not measured for buffers and integers");
        return;
    }
    if (!given.drift && !given.flip && !given.ssim && !options.flip && !options.ssim) return;
    if (given.levels >= all_levels && !has_float_limit(given) && !given.psnr && exceeds_display(reference))
        add_finding(result, options, DiagnosticKind::unchecked,
                    "drift, FLIP and SSIM see only 0 to 1, so the values beyond are not checked; give 'relative' or "
                    "'psnr' too");
    CompareOptions shown = options;
    shown.tolerance = {
        .levels = all_levels, .edges = given.edges, .drift = given.drift, .flip = given.flip, .ssim = given.ssim};
    shown.heat_map = false;
    shown.tolerance.alpha = Tolerance::Alpha::opacity; // the values themselves are compared apart
    shown.policy.allow(DiagnosticKind::unchecked);
    Comparison seen = compare_pictures({to_preview(reference), to_preview(test), shown}, shown);
    result.reasons.insert(result.reasons.end(), seen.reasons.begin(), seen.reasons.end());
    if (!result.where) result.where = seen.where;
    Metrics& metrics = result.metrics.value();
    metrics.drift = seen.metrics.value().drift;
    metrics.ssim = seen.metrics.value().ssim;
    metrics.flip = std::move(seen.metrics.value().flip);
}

std::string first_nan_place(const Pixels& array) {
    for (size_t element = 0; element < array.count(); ++element)
        for (size_t c = 0; c < array.channels.size(); ++c)
            if (std::isnan(array.at(element, c))) return place_text(array, element, c);
    return "";
}

/// Alpha aside.
bool has_finite_value(const Pixels& array) {
    const size_t channels = !array.is_buffer && array.channels.size() == 4 ? 3 : array.channels.size();
    for (size_t element = 0; element < array.count(); ++element)
        for (size_t c = 0; c < channels; ++c)
            if (std::isfinite(array.at(element, c))) return true;
    return false;
}

Comparison compare_values(const Pixels& reference, const Pixels& test, const CompareOptions& options) {
    const Tolerance& tolerance = options.tolerance;
    ValueDifferences found = find_value_differences(reference, test, options);
    const double rmse = std::sqrt(found.squared_error / static_cast<double>(found.values.compared));
    Comparison result{.metrics =
                          Metrics{.compared_pixels = found.compared_pixels,
                                  .differing_pixels = found.differing_pixels,
                                  .wrong_pixels = found.wrong.count,
                                  .rmse = rmse,
                                  .psnr = rmse > 0 ? -20 * std::log10(rmse) : std::numeric_limits<double>::infinity(),
                                  .values = found.values}};
    if (found.wrong.count > tolerance.pixels) {
        result.reasons.push_back(explain_wrong_values(test, found, tolerance));
        if (found.values.nans + found.values.infinities > 0)
            result.reasons.push_back(format_text("of the values found, {} are NaN and {} are infinite",
                                                 found.values.nans, found.values.infinities));
        if (!test.is_buffer) result.where = found.wrong.bounds();
    }
    check_metrics(result.metrics.value(), {.psnr = tolerance.psnr}, result.reasons);
    check_appearance(reference, test, options, result);
    if (!is_integer(test.channels.front().type) || tolerance.pixels >= found.compared_pixels)
        review_tolerance(options, result);
    if (found.nans_in_both > 0)
        add_finding(result, options, DiagnosticKind::nan,
                    format_text("{} {} NaN in both; the first is {}", found.nans_in_both,
                                found.nans_in_both == 1 ? "value is" : "values are", first_nan_place(test)));
    if (found.values.differing == 0 && found.nans_in_both == 0 && !has_finite_value(test))
        add_finding(result, options, DiagnosticKind::nan, "both are infinite all over");
    if (options.heat_map && !test.is_buffer) result.heat_map = draw_value_heat_map(reference, found);
    result.wrong_values = std::move(found.listed);
    return result;
}

/// NumPy computes in float64 by default, and a device has no more than float32 to lose.
void warn_of_unequal_depths(const Pixels& reference, const Pixels& test, const CompareOptions& options,
                            Comparison& result) {
    for (size_t c = 0; c < test.channels.size(); ++c) {
        const NumberType expected = reference.channels[c].type;
        const NumberType found = test.channels[c].type;
        const NumberType narrower = narrower_type(expected, found);
        if (expected == found || is_integer(narrower) || size_of(narrower) > 2) continue;
        add_finding(result, options, DiagnosticKind::unchecked,
                    format_text("the reference holds {} and the test {}, so they are compared at the lower depth, {}",
                                name_of(expected), name_of(found), name_of(narrower)));
        return;
    }
}

} // namespace

Comparison compare_numbers(const Pixels& reference, const Pixels& test, const CompareOptions& options) {
    const TimedPhase phase("compare");
    for (const Pixels* array : {&reference, &test})
        if (array->bytes.empty() || array->bytes.size() != array->count() * array->element_bytes())
            throw InputError("an array has no values, or not as many as its size and channels say");
    const MatchedArrays matched(reference, test);
    if (auto reason = matched.mismatch()) return {.reasons = {std::move(*reason)}};
    const Pixels& expected = matched.reference();
    const Pixels& found = matched.test();
    const NumberType type = narrower_type(expected.channels.front().type, found.channels.front().type);
    const bool is_in_levels = type == NumberType::unorm8 || !has_float_limit(options.tolerance);
    Comparison result = expected.is_rgba() && found.is_rgba() && is_in_levels
                            ? compare_rgba(expected, found, options)
                            : compare_values(expected, found, options);
    warn_of_unequal_depths(expected, found, options, result);
    return result;
}

} // namespace frameproof
