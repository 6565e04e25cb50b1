#include "golden/compare/compare.h"

#include "golden/compare/flip.h"
#include "golden/compare/heat_map.h"
#include "golden/compare/ssim.h"
#include "golden/compare/tolerance.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/timings.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace frameproof {
namespace {

Metrics measure(const PicturePair& pair, const Differences& differences, const CompareOptions& options) {
    Metrics metrics{.compared_pixels = pair.compared_pixels,
                    .differing_pixels = differences.differing_pixels,
                    .wrong_pixels = differences.wrong.count,
                    .max_error = differences.max_error};
    metrics.rmse =
        std::sqrt(static_cast<double>(differences.squared_error) / static_cast<double>(3 * pair.compared_pixels));
    metrics.psnr = metrics.rmse > 0 ? 20 * std::log10(255 / metrics.rmse) : std::numeric_limits<double>::infinity();
    for (const TileDrift& drift : differences.drifts) metrics.drift = std::max(metrics.drift, drift.amount);
    if (options.ssim || options.tolerance.ssim) metrics.ssim = measure_ssim(pair, fastest_kernels());
    if (options.flip || options.tolerance.flip)
        metrics.flip = measure_flip(pair, options.pixels_per_degree, fastest_kernels());
    return metrics;
}

std::string explain_wrong_pixels(const PicturePair& pair, const WrongPixels& wrong, const Tolerance& tolerance) {
    const double percent = 100.0 * static_cast<double>(wrong.count) / static_cast<double>(pair.compared_pixels);
    return format_text("{} wrong ({}), within {}{}; the worst is {} off at ({}, {}): expected {}, found {}",
                       wrong.count == 1 ? "1 pixel is" : format_text("{} pixels are", wrong.count),
                       percent < 0.01 ? "under 0.01%" : format_text("{:.3g}%", percent), to_text(wrong.bounds()),
                       tolerance.pixels > 0 ? format_text(", where {} may be", tolerance.pixels) : "",
                       wrong.worst_error == 1 ? "1 level" : format_text("{} levels", wrong.worst_error), wrong.worst_x,
                       wrong.worst_y, to_text(pixel_at(pair.reference, wrong.worst_x, wrong.worst_y)),
                       to_text(pixel_at(pair.test, wrong.worst_x, wrong.worst_y)));
}

void judge_drift(const std::vector<TileDrift>& drifts, double limit, Comparison& result) {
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

void judge_metrics(const Metrics& metrics, const Tolerance& tolerance, std::vector<std::string>& reasons) {
    if (tolerance.flip && metrics.flip && metrics.flip->mean > *tolerance.flip)
        reasons.push_back(format_text("the mean FLIP error is {:.4g}, above {}", metrics.flip->mean, *tolerance.flip));
    if (tolerance.ssim && metrics.ssim && *metrics.ssim < *tolerance.ssim)
        reasons.push_back(format_text("SSIM is {:.5f}, below {}", *metrics.ssim, *tolerance.ssim));
    if (tolerance.psnr && metrics.psnr < *tolerance.psnr)
        reasons.push_back(format_text("PSNR is {:.2f} dB, below {}", metrics.psnr, *tolerance.psnr));
}

} // namespace

Comparison compare_images(const PixelView& reference, const PixelView& test, const CompareOptions& options) {
    const TimedPhase phase("compare");
    Comparison result;
    if (reference.size != test.size) {
        result.reasons.push_back(format_text("the sizes differ: expected {}x{}, found {}x{}", reference.size.width,
                                             reference.size.height, test.size.width, test.size.height));
        return result;
    }
    if (reference.size.area() == 0) throw InputError("the pictures have no pixels");

    const Tolerance& tolerance = options.tolerance;
    const PicturePair pair(reference, test, options);
    const Differences differences = find_differences(pair, tolerance, options.heat_map);
    if (differences.wrong.count > tolerance.pixels) {
        result.reasons.push_back(explain_wrong_pixels(pair, differences.wrong, tolerance));
        result.where = differences.wrong.bounds();
    }
    if (tolerance.drift) judge_drift(differences.drifts, *tolerance.drift, result);
    judge_metrics(result.metrics.emplace(measure(pair, differences, options)), tolerance, result.reasons);
    if (options.heat_map) result.heat_map = draw_heat_map(pair, differences, tolerance);
    return result;
}

} // namespace frameproof
