#pragma once

#include "renderer/gpu/transfer.h"
#include "renderer/scene/scene.h"

namespace frameproof {

/// A scene's images on the GPU. Passes ask for those that they use, and then all are uploaded together.
class ImageTextures {
public:
    ImageTextures(gpu::Device& device, const Scene& scene) : device_(device), scene_(scene) {}

    gpu::Texture& get(Id<Image> image, bool srgb);
    /// In its own format, or in the twin of that which decodes sRGB or does not.
    gpu::Texture& get(Id<TextureData> data, bool srgb);
    /// Makes the mip levels on all cores.
    void upload(gpu::UploadBatch& uploads);

private:
    gpu::Device& device_;
    const Scene& scene_;
    std::map<std::pair<Id<Image>, bool>, gpu::Texture> textures_;
    std::map<std::pair<Id<TextureData>, bool>, gpu::Texture> data_textures_;
};

} // namespace frameproof
