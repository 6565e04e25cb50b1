#pragma once

#include "renderer/gpu/command_list.h"

#include <functional>

namespace frameproof::gpu {

/// Passes the uploads of a scene through a few megabytes of staging memory.
/// The destinations must live until finish() returns.
class UploadBatch {
public:
    UploadBatch(Device& device, CommandListPool& lists, double timeout_seconds)
        : device_(device), lists_(lists), timeout_(timeout_seconds) {}

    /// `fill` writes the `size` bytes that go to `offset`.
    void write(Buffer& buffer, uint64_t offset, uint64_t size, const std::function<void(std::byte*)>& fill);
    void write(Buffer& buffer, uint64_t offset, std::span<const std::byte> bytes);
    /// As CommandList::write.
    size_t write(Texture& texture, UINT subresource, const void* texels);
    /// A rectangle of a level of a texture with four bytes in a texel.
    void write(Texture& texture, int mip, int left, int top, const PixelView& texels);
    /// Every subresource, laid out as in TextureData.
    void write(Texture& texture, std::string_view texels);

    /// Submits what is left, and waits for it.
    void finish();

private:
    CommandList& open_list();
    void submit_and_wait();

    Device& device_;
    CommandListPool& lists_;
    double timeout_;
    CommandListPool::List list_;
    std::vector<Texture*> textures_;
};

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
