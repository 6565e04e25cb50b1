#pragma once

#include "renderer/gpu/pipeline_cache.h"
#include "renderer/scene/scene.h"

namespace frameproof {

/// A texture that is drawn into, with its view.
struct RenderTarget {
    RenderTarget(gpu::Device& device, gpu::Descriptors& descriptors, std::string name, const gpu::TextureDesc& desc)
        : texture(device, std::move(name), desc), view(descriptors.target_view(texture)) {}

    gpu::Texture texture;
    gpu::TargetView view;
};

/// The state of a pipeline that draws into these targets, of which either may be absent.
gpu::GraphicsState state_for(const gpu::Texture* color, const gpu::Texture* depth = nullptr);

/// The targets of a frame. Each is made when a pass first asks for it, so a frame has only those that it needs.
class FrameTargets {
public:
    /// Throws InputError for a sample count or a size that the device does not offer.
    FrameTargets(gpu::Device& device, gpu::Descriptors& descriptors, const Scene& scene, const Settings& settings);

    /// The picture's size times the supersampling.
    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] int samples() const { return samples_; }
    /// Whether color() has 16 linear bits. Blending needs them, since each layer would add a rounding to 8.
    [[nodiscard]] bool is_wide() const { return wide_; }
    [[nodiscard]] DXGI_FORMAT depth_format() const { return depth_format_; }

    /// What the scene is drawn into.
    RenderTarget& color();
    RenderTarget& depth();
    /// The one that color() is resolved into, or that is color() itself.
    RenderTarget& resolved() { return get(wide_ ? FrameTexture::scene : FrameTexture::scene_linear); }
    /// One sample for each pixel. It may be one of those above.
    RenderTarget& get(FrameTexture which);
    [[nodiscard]] bool has(FrameTexture which) const {
        return asked_.at(static_cast<size_t>(which)).has_value() || (which == FrameTexture::depth && depth_is_read_);
    }

private:
    [[nodiscard]] gpu::TextureDesc color_desc(bool srgb) const;

    gpu::Device& device_;
    gpu::Descriptors& descriptors_;
    const Settings& settings_;
    Size size_;
    int samples_;
    DXGI_FORMAT depth_format_;
    bool wide_;
    bool has_user_passes_;
    bool depth_is_read_ = false;
    std::optional<RenderTarget> color_;
    std::optional<RenderTarget> depth_;
    std::array<std::optional<RenderTarget>, 4> asked_;
};

/// The counts that both the colour and the depth target can have.
std::vector<int> supported_sample_counts(const gpu::Device& device, DXGI_FORMAT depth_format = DXGI_FORMAT_D32_FLOAT);

/// What a picture holds where nothing is drawn.
Rgba8 background_of(const Settings& settings);

} // namespace frameproof
