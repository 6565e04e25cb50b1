#pragma once

#include "golden/compare/picture_pair.h"

#include <algorithm>
#include <array>
#include <climits>

namespace frameproof {

/// The largest difference of R, G, B and A, in levels. Unless alpha is data, colour counts as far as both pixels are
/// opaque: not at all under alpha 0, and at least one level anywhere else.
int pixel_error(Rgba8 reference, Rgba8 test, bool alpha_is_data);
/// The same for a pixel of a pair, in its steps.
int pixel_error(const PicturePair& pair, int x, int y);
/// Whether the 5x5 pixels around a wrong one hold no more than `specks` that are 1 in the map.
bool is_speck(const std::vector<uint8_t>& wrong_map, Size size, int x, int y, int specks);

/// Pixels that the tolerance does not forgive.
struct WrongPixels {
    void add(int x, int y, int error) { add({1, x, y, x, y, error, x, y}); }
    void add(const WrongPixels& more) {
        count += more.count;
        left = std::min(left, more.left);
        top = std::min(top, more.top);
        right = std::max(right, more.right);
        bottom = std::max(bottom, more.bottom);
        if (more.worst_error <= worst_error) return;
        worst_error = more.worst_error;
        worst_x = more.worst_x;
        worst_y = more.worst_y;
    }
    [[nodiscard]] Region bounds() const { return {left, top, right - left + 1, bottom - top + 1}; }

    size_t count = 0;
    int left = INT_MAX;
    int top = INT_MAX;
    int right = 0;
    int bottom = 0;
    int worst_error = 0;
    int worst_x = 0;
    int worst_y = 0;
};

/// How far the mean colour of a tile has moved.
struct TileDrift {
    Region tile;
    std::array<double, 4> levels{}; // R, G, B and A
    double amount = 0;              // the largest of them; where edges are forgiven, a few strong pixels weigh less
};

/// Errors are in the pair's steps.
struct Differences {
    size_t differing_pixels = 0;
    int max_error = 0;
    uint64_t squared_error = 0;
    WrongPixels wrong;
    std::vector<TileDrift> drifts;  // of the tiles that differ
    std::vector<uint8_t> wrong_map; // 1 for each wrong pixel; may be empty unless it was asked for
};

Differences find_differences(const PicturePair& pair, const Tolerance& tolerance, bool with_map);

} // namespace frameproof
