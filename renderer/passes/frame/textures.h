#pragma once

#include "renderer/gpu/transfer.h"
#include "renderer/lighting/median_cut.h"
#include "renderer/passes/frame/render_context.h"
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

/// The tables of image-based lighting, each computed, cached and uploaded when a shader first asks for it.
class EnvironmentTextures {
public:
    /// Throws InputError when the settings name an environment that cannot be read.
    EnvironmentTextures(RenderContext& context, gpu::UploadBatch& uploads, const Settings& settings);

    /// What chooses this environment in environment.hlsli.
    [[nodiscard]] Macros macros() const;
    /// By its name in the shaders: albedo_table, radiance_map, irradiance_map or panorama.
    gpu::Texture& get(const std::string& name);
    /// For rays that sample a panorama. Otherwise it has no cells.
    [[nodiscard]] const MedianCut& cut() const { return cut_; }

private:
    /// Takes its texels from the front of `texels`.
    void add(const std::string& name, gpu::TextureDesc desc, std::string_view& texels);

    RenderContext& context_;
    gpu::UploadBatch& uploads_;
    const Settings& settings_;
    std::map<std::string, gpu::Texture> textures_;
    MedianCut cut_;
};

} // namespace frameproof
