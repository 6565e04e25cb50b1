#pragma once

#include "renderer/gpu/command_list.h"

#include <functional>

namespace frameproof::gpu {

/// Gathers the uploads of a scene into as few submissions as its bounded staging memory allows.
/// The destinations must live until finish() returns.
class UploadBatch {
public:
    UploadBatch(Device& device, double timeout_seconds) : device_(device), timeout_(timeout_seconds) {}

    /// `fill` writes the `size` bytes that go to `offset`.
    void write(Buffer& buffer, uint64_t offset, uint64_t size, const std::function<void(std::byte*)>& fill);
    void write(Buffer& buffer, uint64_t offset, std::span<const std::byte> bytes);
    /// As CommandList::write.
    size_t write(Texture& texture, UINT subresource, const void* texels);
    /// Every subresource, laid out as in TextureData.
    void write(Texture& texture, std::string_view texels);

    /// Submits what is left, waits for it, and frees the staging memory.
    void finish();

private:
    CommandList& open_list();

    Device& device_;
    double timeout_;
    std::unique_ptr<CommandList> list_;
    std::vector<Texture*> textures_;
};

} // namespace frameproof::gpu
