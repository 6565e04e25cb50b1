#pragma once

#include "golden/compare/compare.h"
#include "renderer/core/document.h"

namespace frameproof {

/// One item of a case's `expect`: a colour that each pixel of a region must have, values, or bounds on them.
struct Expectation {
    enum class Kind : uint8_t { color, floats, integers, bounds };

    std::string of; // a target or a buffer; empty for the picture
    Kind kind = Kind::color;
    Rgba8 color;
    std::vector<double> values;
    std::vector<double> min, max; // one for all channels, or one for each of the first
    bool is_per_channel = false;
    std::optional<Kind> bounds_as; // floats or integers: how bounds read a buffer of plain 32-bit words

    // Where it starts: at an offset, at an element of a buffer, or at a pixel.
    size_t offset = 0; // in values
    std::optional<size_t> element;
    std::optional<Region> region;
    bool repeats = false; // each pixel of the region has the values; otherwise they run on from its first

    std::optional<double> within; // levels for a colour; without any of the three, the case's tolerance applies
    std::optional<double> relative;
    std::optional<double> ulps;
};

Expectation read_expectation(const Field& field);

/// [X, Y, WIDTH, HEIGHT].
Region read_region(const Field& field);

} // namespace frameproof
