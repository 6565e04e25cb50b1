#pragma once

#include "renderer/gpu/transfer.h"
#include "renderer/lighting/median_cut.h"
#include "renderer/passes/frame/render_context.h"

namespace frameproof {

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
