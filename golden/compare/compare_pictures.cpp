#include "golden/compare/compare_pictures.h"

#include "golden/compare/heat_map.h"
#include "golden/compare/perceptual.h"
#include "golden/compare/tolerance.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace frameproof {
namespace {

Metrics measure(const PicturePair& pair, const Differences& differences, const CompareOptions& options) {
    const int steps = pair.steps_per_level();
    Metrics metrics{.compared_pixels = pair.compared_pixels,
                    .differing_pixels = differences.differing_pixels,
                    .wrong_pixels = differences.wrong.count,
                    .max_error = (differences.max_error + steps - 1) / steps};
    metrics.rmse =
        std::sqrt(static_cast<double>(differences.squared_error) / static_cast<double>(3 * pair.compared_pixels)) /
        steps;
    metrics.psnr = metrics.rmse > 0 ? 20 * std::log10(255 / metrics.rmse) : std::numeric_limits<double>::infinity();
    for (const TileDrift& drift : differences.drifts) metrics.drift = std::max(metrics.drift, drift.amount);
    if (options.ssim || options.tolerance.ssim) metrics.ssim = measure_ssim(pair, fastest_kernels());
    if (options.flip || options.tolerance.flip)
        metrics.flip = measure_flip(pair, options.pixels_per_degree, fastest_kernels());
    return metrics;
}

std::string explain_worst_pixel(const PicturePair& pair, const WrongPixels& wrong) {
    const int x = wrong.worst_x;
    const int y = wrong.worst_y;
    const auto text_of = [&](const PixelView& view, const std::vector<Rgba16>& full) {
        if (full.empty()) return to_text(pixel_at(view, x, y));
        const auto [red, green, blue, alpha] = full[pair.index_of(x, y)];
        return format_text("{} {} {} {}", red, green, blue, alpha);
    };
    return format_text("{} {} off at ({}, {}): expected {}, found {}", wrong.worst_error,
                       pair.is_16_bit()         ? "of 65535"
                       : wrong.worst_error == 1 ? "level"
                                                : "levels",
                       x, y, text_of(pair.reference, pair.reference16), text_of(pair.test, pair.test16));
}

std::string explain_wrong_pixels(const PicturePair& pair, const WrongPixels& wrong, const Tolerance& tolerance) {
    const double percent = 100.0 * static_cast<double>(wrong.count) / static_cast<double>(pair.compared_pixels);
    return format_text("{} wrong ({}), within {}{}; the worst is {}",
                       wrong.count == 1 ? "1 pixel is" : format_text("{} pixels are", wrong.count),
                       percent < 0.01 ? "under 0.01%" : format_text("{:.3g}%", percent), to_text(wrong.bounds()),
                       tolerance.pixels > 0 ? format_text(", where {} may be", tolerance.pixels) : "",
                       explain_worst_pixel(pair, wrong));
}

void check_drift(const std::vector<TileDrift>& drifts, double limit, Comparison& result) {
    const auto count = std::ranges::count_if(drifts, [&](const TileDrift& drift) { return drift.amount > limit; });
    if (count == 0) return;
    const TileDrift& worst = *std::ranges::max_element(drifts, {}, &TileDrift::amount);
    result.reasons.push_back(format_text(
        "the mean colour of {} moved more than {} levels, most in {}: red {:+.1f}, green {:+.1f}, blue {:+.1f}, "
        "alpha {:+.1f}",
        count == 1 ? "1 tile" : format_text("{} tiles", count), limit, to_text(worst.tile), worst.levels[0],
        worst.levels[1], worst.levels[2], worst.levels[3]));
    if (!result.where) result.where = worst.tile;
}

bool has_translucent_pixel(const PixelView& picture) {
    constexpr auto opaque = std::bit_cast<uint32_t>(Rgba8{0, 0, 0, 255});
    uint32_t shared_bits = opaque; // whole pixels and no early exit, so that the inner loop is vectorised
    for (int y = 0; y < picture.size.height && picture.alpha != PixelView::Alpha::ignored && shared_bits == opaque; ++y)
        for (const Rgba8& pixel : std::span(picture.row(y), picture.size.width))
            shared_bits &= std::bit_cast<uint32_t>(pixel);
    return shared_bits != opaque;
}

Comparison compare_once(const PicturePair& pair, const CompareOptions& options) {
    const Tolerance& tolerance = options.tolerance;
    const Differences differences = find_differences(pair, tolerance, options.heat_map);
    Comparison result;
    if (differences.wrong.count > tolerance.pixels) {
        result.reasons.push_back(explain_wrong_pixels(pair, differences.wrong, tolerance));
        result.where = differences.wrong.bounds();
    }
    if (tolerance.drift) check_drift(differences.drifts, *tolerance.drift, result);
    check_metrics(result.metrics.emplace(measure(pair, differences, options)), tolerance, result.reasons);
    review_tolerance(options, result);
    if (options.heat_map) result.heat_map = draw_heat_map(pair, differences, tolerance);
    return result;
}

} // namespace

std::string explain_sizes(Size expected, Size found) {
    return format_text("the sizes differ: expected {}x{}, found {}x{}", expected.width, expected.height, found.width,
                       found.height);
}

void check_metrics(const Metrics& metrics, const Tolerance& tolerance, std::vector<std::string>& reasons) {
    if (tolerance.flip && metrics.flip && metrics.flip->mean > *tolerance.flip)
        reasons.push_back(format_text("the mean FLIP error is {:.4g}, above {}", metrics.flip->mean, *tolerance.flip));
    if (tolerance.ssim && metrics.ssim && *metrics.ssim < *tolerance.ssim)
        reasons.push_back(format_text("SSIM is {:.5f}, below {}", *metrics.ssim, *tolerance.ssim));
    if (tolerance.psnr && metrics.psnr < *tolerance.psnr)
        reasons.push_back(format_text("PSNR is {:.2f} dB, below {}", metrics.psnr, *tolerance.psnr));
}

void add_finding(Comparison& result, const CompareOptions& options, DiagnosticKind kind, std::string_view cause) {
    const Diagnostic& finding = result.findings.emplace_back(options.policy.judge(kind, "", cause));
    (finding.fails() ? result.reasons : result.warnings).push_back(finding.text());
}

void review_tolerance(const CompareOptions& options, Comparison& result) {
    const Tolerance& tolerance = options.tolerance;
    const bool forgives_each_value = tolerance.levels >= all_levels;
    const Metrics& metrics = result.metrics.value();
    std::vector<std::string> limited;
    if (tolerance.flip) limited.emplace_back("FLIP");
    if (tolerance.ssim) limited.emplace_back("SSIM");
    if (tolerance.psnr) limited.emplace_back("PSNR");
    std::vector<std::string> past_limits;
    check_metrics(metrics, tolerance, past_limits);
    if (!limited.empty() && past_limits.empty() && metrics.wrong_pixels > tolerance.pixels && !forgives_each_value)
        result.reasons.push_back(
            format_text("single pixels count too; to judge by {} only, add levels={}{} to the tolerance",
                        join(limited, " and "), all_levels, tolerance.drift ? ",drift=none" : ""));
    const bool has_limit = tolerance.flip.value_or(1) < 1 || tolerance.ssim.value_or(0) > 0 ||
                           tolerance.psnr.value_or(0) > 0 || tolerance.drift.value_or(all_levels) < all_levels;
    if (!has_limit && (forgives_each_value || tolerance.pixels >= metrics.compared_pixels))
        add_finding(result, options, DiagnosticKind::unchecked,
                    format_text("the tolerance {} forgives every pixel, so nothing was checked", to_text(tolerance)));
}

Comparison compare_pictures(PicturePair&& pair, const CompareOptions& options) {
    Comparison result = compare_once(pair, options);
    if (options.tolerance.alpha != Tolerance::Alpha::unstated || !result.passed() ||
        pair.is_equal_in({0, 0, pair.size.width, pair.size.height}) ||
        !(has_translucent_pixel(pair.reference) || has_translucent_pixel(pair.test)))
        return result;
    pair.alpha_is_data = true;
    Comparison as_data = compare_once(pair, options);
    if (as_data.passed()) return result;
    as_data.reasons.emplace_back(
        "the colour differs where alpha hides it; if it is unused there, add alpha=opacity to the tolerance");
    return as_data;
}

Comparison compare_images(const PixelView& reference, const PixelView& test, const CompareOptions& options) {
    const TimedPhase phase("compare");
    if (reference.size != test.size) return {.reasons = {explain_sizes(reference.size, test.size)}};
    if (reference.size.area() == 0) throw InputError("the pictures have no pixels");
    return compare_pictures(PicturePair(reference, test, options), options);
}

} // namespace frameproof
