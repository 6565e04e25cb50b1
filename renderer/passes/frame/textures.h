#pragma once

#include "renderer/gpu/transfer.h"
#include "renderer/lighting/median_cut.h"
#include "renderer/passes/frame/render_context.h"
#include "renderer/scene/mip_tiles.h"

namespace frameproof {

/// A scene's images on the GPU. Passes ask for those that they use, and then all are uploaded together.
class ImageTextures {
public:
    /// It shares those that `earlier`, of the same scene, has uploaded.
    ImageTextures(gpu::Device& device, const Scene& scene, const ImageTextures* earlier)
        : device_(device), scene_(scene), textures_(earlier ? earlier->textures_ : Textures()) {}

    /// Built-in materials will sample no more than this of those images. Call it before get().
    void limit_maps_to(std::map<Id<Image>, MipTiles> tiles) { sampled_ = std::move(tiles); }

    /// `as_map` is for built-in materials alone, whose texture may lack levels and tiles.
    gpu::Texture& get(Id<Image> image, bool srgb, bool as_map);
    /// In its own format, or in the twin of that which decodes sRGB or does not.
    gpu::Texture& get(Id<TextureData> data, bool srgb);
    /// Decodes the images and makes their mip levels, on all cores. Throws InputError if any image of the scene is
    /// damaged, whether or not it is used.
    void upload(gpu::UploadBatch& uploads);

private:
    struct Key {
        std::variant<Id<Image>, Id<TextureData>> texels;
        bool srgb;
        bool is_limited = false;
        auto operator<=>(const Key&) const = default;
    };
    struct Uploaded {
        std::shared_ptr<gpu::Texture> texture;
        std::optional<MipTiles> tiles; // of an image
    };
    using Textures = std::map<Key, Uploaded>;
    gpu::Texture& create(const Key& key, const gpu::TextureDesc& desc, std::optional<MipTiles> tiles);

    gpu::Device& device_;
    const Scene& scene_;
    Textures textures_;
    std::map<Id<Image>, MipTiles> sampled_;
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
