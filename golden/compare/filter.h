#pragma once

#include "golden/compare/kernels.h"
#include "golden/compare/picture_pair.h"

#include <algorithm>

namespace frameproof {

/// The right half of a one-dimensional filter, from its centre outwards.
struct Taps {
    /// Sums to 1. Leaves out a tail that is too small to matter to a float.
    static Taps gaussian(double sigma, int radius);

    std::vector<float> weights;
    float mirror = 1; // -1 where the left half is the negative of the right
};

/// Planes of floats over one tile and a margin around it, for filtering a row at a time while it is in the cache.
class FilterTile {
public:
    static constexpr Size size{256, 64};

    FilterTile(const Kernels& kernels, const Region& region, int margin, int planes);

    /// Calls fill(pixel, at) for each pixel, which is to set at[0], at[plane_size()] and so on, from plane `first`.
    /// Beyond the picture's border, the border's pixels repeat.
    template <class Fill>
    void read(const PixelView& picture, int first, Fill fill) {
        for (int row = 0; row < region_.height + 2 * margin_; ++row) {
            const int y = std::clamp(region_.y - margin_ + row, 0, picture.size.height - 1);
            float* at = &values_[static_cast<size_t>(first * plane_size() + row * pitch_)];
            for (int x = region_.x - margin_; x < region_.x + region_.width + margin_; ++x)
                fill(over_grey(pixel_at(picture, std::clamp(x, 0, picture.size.width - 1), y)), at++);
        }
    }
    [[nodiscard]] ptrdiff_t plane_size() const { return pitch_ * (region_.height + 2 * margin_); }

    /// Filters a plane vertically, at a row of the tile.
    void filter_down(int plane, int row, const Taps& taps);
    /// Filters the result of that horizontally, into size.width floats.
    void filter_across(const Taps& taps, float* out) const;

private:
    Kernels kernels_;
    Region region_;
    int margin_;
    ptrdiff_t pitch_;
    std::vector<float> values_;
    std::vector<float> column_sums_;
};

} // namespace frameproof
