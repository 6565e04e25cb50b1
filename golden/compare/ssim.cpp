#include "golden/compare/perceptual.h"

#include "golden/compare/filter.h"

#include <array>

namespace frameproof {
namespace {

constexpr int ssim_radius = 5;

/// The planes of a tile: each picture's luma and its square, and their product.
enum SsimPlane { ssim_x, ssim_xx, ssim_y, ssim_yy, ssim_xy, ssim_plane_count };

struct SsimSum {
    double similarity = 0;
    size_t windows = 0;
};

/// About mid grey, where a float holds the squares more exactly.
float centred_luma(Rgba8 pixel) {
    return static_cast<float>(0.299 * pixel.r + 0.587 * pixel.g + 0.114 * pixel.b - 128);
}

SsimSum ssim_tile(const PicturePair& pair, const Region& region, const Kernels& kernels) {
    FilterTile tile(kernels, region, ssim_radius, ssim_plane_count);
    const ptrdiff_t plane = tile.plane_size();
    tile.read(pair.visible(pair.reference), 0, [&](Rgba8 pixel, float* at) {
        const float luma = at[ssim_x * plane] = centred_luma(pixel);
        at[ssim_xx * plane] = luma * luma;
    });
    tile.read(pair.visible(pair.test), 0, [&](Rgba8 pixel, float* at) {
        const float luma = at[ssim_y * plane] = centred_luma(pixel);
        at[ssim_yy * plane] = luma * luma;
        at[ssim_xy * plane] = luma * at[ssim_x * plane];
    });

    constexpr double c1 = 0.01 * 255 * 0.01 * 255;
    constexpr double c2 = 0.03 * 255 * 0.03 * 255;
    const Taps window = Taps::gaussian(1.5, ssim_radius);
    std::array<std::array<float, FilterTile::size.width>, ssim_plane_count> means{};
    SsimSum sum;
    for (int row = 0; row < region.height; ++row) {
        for (int i = 0; i < ssim_plane_count; ++i) {
            tile.filter_down(i, row, window);
            tile.filter_across(window, means[static_cast<size_t>(i)].data());
        }
        for (int column = 0; column < region.width; ++column) {
            if (pair.is_ignored(region.x + column, region.y + row)) continue;
            const auto mean = [&](SsimPlane which) { return double{means[which][static_cast<size_t>(column)]}; };
            const double variances = (mean(ssim_xx) - mean(ssim_x) * mean(ssim_x)) + //
                                     (mean(ssim_yy) - mean(ssim_y) * mean(ssim_y));
            const double covariance = mean(ssim_xy) - mean(ssim_x) * mean(ssim_y);
            const double x = mean(ssim_x) + 128;
            const double y = mean(ssim_y) + 128;
            sum.similarity += (2 * x * y + c1) * (2 * covariance + c2) / ((x * x + y * y + c1) * (variances + c2));
            ++sum.windows;
        }
    }
    return sum;
}

} // namespace

double measure_ssim(const PicturePair& pair, const Kernels& kernels) {
    const int border = std::min(pair.size.width, pair.size.height) > 2 * ssim_radius ? ssim_radius : 0;
    const std::vector<Region> tiles = pair.tiles(FilterTile::size);
    std::vector<SsimSum> sums(tiles.size());
    pair.for_each(tiles.size(), [&](size_t i) {
        Region region = clip(tiles[i], {pair.size.width - 2 * border, pair.size.height - 2 * border});
        region.x += border;
        region.y += border;
        if (region.width > 0 && region.height > 0) sums[i] = ssim_tile(pair, region, kernels);
    });
    SsimSum total;
    for (const SsimSum& sum : sums) total = {total.similarity + sum.similarity, total.windows + sum.windows};
    return total.windows > 0 ? total.similarity / static_cast<double>(total.windows) : 1;
}

} // namespace frameproof
