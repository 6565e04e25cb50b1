#pragma once

#include "renderer/gpu/command_list.h"

namespace frameproof::gpu {

/// A copy, for the CPU, of a buffer or of one mip level of a texture with all its slices.
class Readback {
public:
    Readback(Device& device, Buffer& source);
    Readback(Device& device, Texture& source, int mip);

    void record(CommandList& list);
    /// The copy as it lies in the readback heap, with rows row_pitch() apart. Valid until the next record().
    const std::byte* map(FenceValue written);
    [[nodiscard]] uint64_t row_pitch() const { return footprint_.placed.Footprint.RowPitch; }
    /// The same with no padding.
    std::string packed(FenceValue written);

private:
    [[nodiscard]] uint64_t layer_pitch() const;

    Device& device_;
    Resource& source_;
    Texture* texture_ = nullptr;
    int mip_ = 0;
    Texture::Footprint footprint_{};
    Buffer copy_;
    std::optional<Mapping> mapping_;
};

} // namespace frameproof::gpu
