#include "golden/compare/filter.h"

#include <cmath>

namespace frameproof {
namespace {

int whole_blocks(int count) {
    return (count + Kernels::block - 1) / Kernels::block * Kernels::block;
}

} // namespace

Taps Taps::gaussian(double sigma, int radius) {
    Taps taps;
    double sum = 0;
    for (int x = 0; x <= radius; ++x) {
        const double weight = std::exp(-x * x / (2 * sigma * sigma));
        if (weight < 1e-7) break;
        taps.weights.push_back(static_cast<float>(weight));
        sum += x == 0 ? weight : 2 * weight;
    }
    for (float& weight : taps.weights) weight = static_cast<float>(weight / sum);
    return taps;
}

FilterTile::FilterTile(const Kernels& kernels, const Region& region, int margin, int planes)
    : kernels_(kernels), region_(region), margin_(margin),
      pitch_(whole_blocks(whole_blocks(region.width) + 2 * margin)),
      values_(static_cast<size_t>(planes * plane_size())), column_sums_(static_cast<size_t>(pitch_)) {}

void FilterTile::filter_down(int plane, int row, const Taps& taps) {
    kernels_.convolve(values_.data() + plane * plane_size() + (row + margin_) * pitch_, pitch_, taps.weights.data(),
                      static_cast<int>(taps.weights.size()) - 1, taps.mirror, column_sums_.data(),
                      static_cast<int>(pitch_));
}

void FilterTile::filter_across(const Taps& taps, float* out) const {
    kernels_.convolve(column_sums_.data() + margin_, 1, taps.weights.data(), static_cast<int>(taps.weights.size()) - 1,
                      taps.mirror, out, region_.width);
}

} // namespace frameproof
