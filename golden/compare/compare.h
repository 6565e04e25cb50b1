#pragma once

#include "renderer/core/diagnostic.h"
#include "renderer/image/image.h"
#include "renderer/image/number_array.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof {

/// Pixels, from the top left corner.
struct Region {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    bool operator==(const Region&) const = default;
};

/// What a comparison forgives. docs/compare.md gives the rule. Levels are steps of an 8-bit channel.
struct Tolerance {
    /// What the fourth channel of an 8- or 16-bit picture means.
    enum class Alpha : uint8_t {
        unstated, // the pictures must match under both of the others
        opacity,  // colour counts as far as it is opaque
        data      // four independent channels
    };

    static Tolerance exact();
    /// Also forgives the edge and filtering differences between devices.
    static Tolerance cross_device();
    /// A preset, adjustments, or both: "cross-device", "levels=3", "exact,pixels=10". Throws InputError.
    static Tolerance parse(std::string_view text);

    int levels = 1;              // a pixel may be this far off
    bool edges = false;          // or further, where the pixels around it could account for that
    int specks = 0;              // up to this many wrong pixels within 5x5 are forgiven
    size_t pixels = 0;           // and then this many in the whole picture
    std::optional<double> drift; // the most that the mean colour of a 32x32 tile may move, in levels
    std::optional<double> flip;  // the highest mean FLIP error
    std::optional<double> ssim;  // the lowest SSIM
    std::optional<double> psnr;  // the lowest PSNR, in dB
    Alpha alpha = Alpha::unstated;

    // A float passes when any of these that is given forgives it. With none, the preset decides.
    std::optional<double> absolute;
    std::optional<double> relative; // a fraction of the reference
    std::optional<double> ulps;     // steps between neighbouring floats of the narrower type

    bool operator==(const Tolerance&) const = default;
};

struct CompareOptions {
    Tolerance tolerance;
    std::vector<Region> ignore;
    std::optional<Image> mask; // its white pixels are ignored
    bool ssim = false;         // measure it even if the tolerance sets no limit on it
    bool flip = false;
    double pixels_per_degree = 67.0206; // for FLIP: a 0.7 m wide 4K display, seen from 0.7 m
    bool heat_map = false;
    Policy policy; // which findings fail it
};

struct FlipError {
    double mean = 0;
    double max = 0;
    std::vector<float> map; // 0 to 1 for each pixel, top row first
};

/// Each channel of a pixel, and each field of a buffer's element, is one value.
struct ValueMetrics {
    size_t compared = 0;
    size_t differing = 0;
    size_t wrong = 0;
    size_t nans = 0; // in the test
    size_t infinities = 0;
    double max_absolute = 0; // these leave out NaN and infinities
    double max_relative = 0;
    double max_ulps = 0;
};

/// A value that the tolerance does not forgive.
struct WrongValue {
    size_t index = 0; // of the element or the pixel
    size_t channel = 0;
    std::string place;    // "[12].position.x" in a buffer, and "(3, 4) R" in a picture
    std::string expected; // with the digits that its type needs
    std::string found;
};

/// For a buffer, a pixel is an element. With `values`, `rmse` is in the values' own units and `psnr` has a peak of 1.
struct Metrics {
    size_t compared_pixels = 0;
    size_t differing_pixels = 0;
    size_t wrong_pixels = 0; // those that the tolerance does not forgive one by one
    int max_error = 0;       // in levels
    double rmse = 0;         // in levels
    double psnr = 0;         // in dB; infinite for equal pictures
    double drift = 0;        // of the tile that moved most
    std::optional<double> ssim;
    std::optional<FlipError> flip;
    std::optional<ValueMetrics> values; // unless both are RGBA in 8 or 16 bits
};

struct Comparison {
    [[nodiscard]] bool passed() const { return reasons.empty(); }

    std::vector<std::string> reasons; // why it failed, and where
    std::optional<Metrics> metrics;   // none when the sizes differ
    std::optional<Region> where;      // around the wrong pixels, or else the tile that drifted
    std::optional<Image> heat_map;
    std::vector<WrongValue> wrong_values; // the first 100, when there is Metrics::values
    std::vector<std::string> warnings;    // the texts of the findings that pass; those that fail are reasons
    std::vector<Diagnostic> findings;     // what went unchecked
};

/// Uses every core for large pictures, and is safe on any thread. Throws InputError for a mask of another size, or
/// when every pixel is ignored.
Comparison compare_images(const PixelView& reference, const PixelView& test, const CompareOptions& options = {});
/// The same for floats, integers, buffers and 16-bit pictures, each at its full precision. NaN matches only NaN, an
/// infinity only itself, and -0 matches 0. Integers must be equal.
Comparison compare_numbers(const Pixels& reference, const Pixels& test, const CompareOptions& options = {});

} // namespace frameproof
