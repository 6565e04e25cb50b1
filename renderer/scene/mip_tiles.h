#pragma once

#include "renderer/scene/framing.h"

namespace frameproof {

/// A set of tiles of an image's mip levels. It always has the levels that are too small to be worth leaving out.
class MipTiles {
public:
    static constexpr Size tile{256, MipChain::band_rows};

    explicit MipTiles(Size size);

    void add(const MipTiles& other);
    /// That level and the smaller ones, whole.
    void add_levels(int first_mip);
    /// In that level and the smaller ones, what a sampler may read for coordinates within a box.
    void add_box(int first_mip, const glm::dvec2& least, const glm::dvec2& most, const Sampler& sampler);

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] bool contains(const MipTiles& other) const;
    /// The level that a texture can start with, and still be sampled as the whole chain would.
    [[nodiscard]] int top_mip() const;
    /// A bit for each tile in the row of tiles that holds that row of texels, from the left.
    [[nodiscard]] uint64_t tiles_at(int mip, int y) const { return rows_[starts_[mip] + y / tile.height]; }

private:
    Size size_;
    int small_mip_ = 0;
    std::vector<size_t> starts_; // of each level's rows
    std::vector<uint64_t> rows_;
};

/// For each image that has not been decoded, the tiles that built-in materials may sample in any frame of the
/// sequence, drawn at that size. None, where finding out would take longer than uploading all.
std::map<Id<Image>, MipTiles> sampled_tiles(DrawList& list, const Framing& framing, const Settings& settings,
                                            Size target);

} // namespace frameproof
