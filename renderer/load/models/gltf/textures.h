#pragma once

#include "renderer/load/models/common/image_queue.h"
#include "renderer/load/models/common/named_file.h"
#include "renderer/load/models/gltf/asset.h"

namespace frameproof::gltf {

/// Adds each texture and image to the scene when it is first used.
class Textures {
public:
    Textures(Asset& asset, Scene& scene, ImageQueue& images) : asset_(asset), scene_(scene), queue_(images) {}

    /// None for a texture whose only image is in an optional extension that we lack.
    Id<Texture> texture(const Field& reference);

private:
    Id<Image> image(const Field& reference);

    Asset& asset_;
    Scene& scene_;
    ImageQueue& queue_;
    TextureSearch search_{asset_.path()};
    std::map<size_t, Id<Texture>> textures_;
    std::map<size_t, Id<Image>> images_;
};

} // namespace frameproof::gltf
