#pragma once

#include "renderer/compiler/shader_library.h"
#include "renderer/gpu/pipeline_cache.h"
#include "renderer/passes/frame/frame_storage.h"
#include "renderer/scene/draw_list.h"

namespace frameproof {

/// The state of a pipeline that draws into these targets, of which either may be absent.
gpu::GraphicsState state_for(const gpu::Texture* color, const gpu::Texture* depth = nullptr);

/// A texture, and how to read its numbers as light.
struct Picture {
    RenderTarget* target = nullptr;
    PixelView::Alpha alpha = PixelView::Alpha::straight;
    bool encoded = false; // shaders read and write sRGB-encoded values
};

/// What the scene is drawn into.
struct SceneTarget {
    RenderTarget& color;
    RenderTarget& depth;
    /// It holds light before the tone map. Otherwise each material's shader applies the tone map.
    bool scene_linear = false;
    /// It holds sRGB-encoded values, as the scene's custom materials write them.
    bool encoded = false;
    /// Tells the passes of a frame's second target from those of its first.
    std::string suffix;
    /// What a built-in shader's tone_map() needs to write here.
    Macros macros;
};

/// The frame's own textures, in the formats that the settings and the scene call for.
class FrameTargets {
public:
    /// Throws InputError for a sample count or a size that the device does not offer.
    FrameTargets(gpu::Device& device, FrameStorage& storage, const DrawList& draws, const Settings& settings);

    /// The picture's size times the supersampling.
    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] int samples() const { return samples_; }
    [[nodiscard]] gpu::TextureDesc depth_desc() const;
    /// How the scene's passes leave alpha.
    [[nodiscard]] PixelView::Alpha drawn_alpha() const;

    /// Whether `output` holds floats in place of 8 bits, for Settings::unclamped. Nothing on the GPU can tell.
    [[nodiscard]] bool is_unclamped() const;

    /// One sample for each pixel.
    Picture get(FrameTexture which);
    [[nodiscard]] bool has(FrameTexture which) const { return asked_.at(static_cast<size_t>(which)); }

    /// The picture's own first, then the other kind when a pass reads it; none under a lone pixel shader. The first
    /// call settles which of the frame's textures are filled, so users' passes are assembled before it.
    const std::vector<SceneTarget>& scene_targets();
    /// Where a scene target's samples are resolved to.
    Picture resolved(bool scene_linear);

    /// What the passes that are assembled so far leave as the frame's picture.
    Picture picture;

private:
    /// For a target that is cleared to the background.
    [[nodiscard]] gpu::TextureDesc color_desc(DXGI_FORMAT format, bool encoded) const;
    RenderTarget& texture(const std::string& name, const gpu::TextureDesc& desc);
    Picture frame_texture(FrameTexture which);
    [[nodiscard]] bool needs_16_bits() const;
    void add_scene_target(bool scene_linear);

    FrameStorage& storage_;
    const DrawList& draws_;
    const Settings& settings_;
    Size size_;
    int samples_;
    std::array<bool, std::size(frame_texture_names)> asked_{};
    std::vector<SceneTarget> scene_targets_;
};

/// What a picture holds where nothing is drawn.
Rgba8 background_of(const Settings& settings);

} // namespace frameproof
