#pragma once

#include "renderer/gpu/transfer.h"
#include "renderer/scene/scene.h"

namespace frameproof {

/// A scene's images on the GPU. Passes ask for those that they use, and then all are uploaded together.
class ImageTextures {
public:
    /// It shares those that `earlier`, of the same scene, has uploaded.
    ImageTextures(gpu::Device& device, const Scene& scene, const ImageTextures* earlier)
        : device_(device), scene_(scene), textures_(earlier ? earlier->textures_ : Textures()) {}

    gpu::Texture& get(Id<Image> image, bool srgb);
    /// In its own format, or in the twin of that which decodes sRGB or does not.
    gpu::Texture& get(Id<TextureData> data, bool srgb);
    /// Makes the mip levels on all cores.
    void upload(gpu::UploadBatch& uploads);

private:
    using Key = std::pair<std::variant<Id<Image>, Id<TextureData>>, bool>;
    using Textures = std::map<Key, std::shared_ptr<gpu::Texture>>;
    gpu::Texture& get(const Key& key, const gpu::TextureDesc& desc);

    gpu::Device& device_;
    const Scene& scene_;
    Textures textures_;
    std::vector<Key> waiting_; // for upload()
};

} // namespace frameproof
