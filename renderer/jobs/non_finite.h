#pragma once

#include "renderer/jobs/drawing.h"

#include <optional>

namespace frameproof {

/// The values of an array that are NaN or infinite.
struct NonFiniteValues {
    /// Leaves out the values with the `stated` indices.
    explicit NonFiniteValues(const Pixels& array, const std::set<size_t>& stated = {});

    /// A picture may hold neither NaN nor infinity. Anything else may hold infinity, so long as it has a finite value.
    /// The text says how many there are, and where.
    [[nodiscard]] std::optional<std::string> fault(std::string_view name, bool is_picture) const;

    size_t nans = 0; // pixels or elements, each counted once
    size_t infinities = 0;
    bool has_finite = false; // alpha aside
    size_t first = 0;
    Size size;
    bool is_buffer = false;
    std::vector<uint8_t> map; // 1 for each such pixel; empty if there is none
};

/// Finds NaN and infinities in all that a frame computes. In the picture and in 8- and 16-bit targets they would turn
/// black or white, so where users' shaders write those, or write floats that the frame does not read back, it draws the
/// frame again with floats in their place, unless Frame::unclamped has them.
class NonFiniteCheck {
public:
    /// Warns of the first fault. Returns NonFiniteValues::map if that is in the picture.
    std::vector<uint8_t> check(Drawing& drawing, Frame& frame, int index, const FrameUse& use);

private:
    std::optional<Drawing> in_floats_;
    std::vector<std::string> watched_; // what that reads back
    std::optional<std::string> source_;
};

} // namespace frameproof
