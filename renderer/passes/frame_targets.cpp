#include "renderer/passes/frame_targets.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/image/color.h"

#include <algorithm>

namespace frameproof {
namespace {

Size supersampled_size(const Settings& settings) {
    // Averaging would make up depths, normals and ids that no surface has.
    const int factor = settings.channel == OutputChannel::color ? settings.supersample : 1;
    const Size size{settings.size.width * factor, settings.size.height * factor};
    if (std::max(size.width, size.height) > limits::image_side || size.area() > limits::image_pixels)
        throw InputError(format_text("--supersample {} needs {}x{} pixels; the limit is {} a side and {} in all",
                                     factor, size.width, size.height, limits::image_side, limits::image_pixels));
    return size;
}

DXGI_FORMAT depth_format_for(const Scene& scene) {
    const bool has_stencil = std::any_of(scene.materials.begin(), scene.materials.end(),
                                         [](const Material& material) { return material.state.stencil.has_value(); });
    return has_stencil ? DXGI_FORMAT_D32_FLOAT_S8X24_UINT : DXGI_FORMAT_D32_FLOAT;
}

/// A user's shader counts too, since it does not round its own output.
bool blends(const Scene& scene) {
    return std::any_of(scene.materials.begin(), scene.materials.end(),
                       [](const Material& material) { return material.state.blend || material.shaders; });
}

} // namespace

gpu::GraphicsState state_for(const gpu::Texture* color, const gpu::Texture* depth) {
    gpu::GraphicsState state;
    if (color) state.color_formats = {color->shape().format};
    if (depth) state.depth_format = depth->shape().format;
    state.samples = static_cast<UINT>(color ? color->shape().samples : 1);
    return state;
}

std::vector<int> supported_sample_counts(const gpu::Device& device, DXGI_FORMAT depth_format) {
    std::vector<int> counts = device.sample_counts(DXGI_FORMAT_R8G8B8A8_UNORM_SRGB);
    const std::vector<int> depth_counts = device.sample_counts(depth_format);
    std::erase_if(counts,
                  [&](int count) { return !std::binary_search(depth_counts.begin(), depth_counts.end(), count); });
    return counts;
}

Rgba8 background_of(const Settings& settings) {
    return settings.channel == OutputChannel::color ? settings.background : Rgba8{0, 0, 0, settings.background.a};
}

FrameTargets::FrameTargets(gpu::Device& device, gpu::Descriptors& descriptors, const Scene& scene,
                           const Settings& settings)
    : device_(device), descriptors_(descriptors), settings_(settings), size_(supersampled_size(settings)),
      samples_(settings.channel == OutputChannel::color && !scene.meshes.empty() ? settings.msaa : 1),
      depth_format_(depth_format_for(scene)), wide_(settings.channel == OutputChannel::color && blends(scene)),
      has_user_passes_(!scene.passes.empty()) {
    std::vector<std::string> names;
    for (const int count : supported_sample_counts(device, depth_format_)) {
        if (count == settings.msaa) return;
        names.push_back(std::to_string(count));
    }
    throw InputError(format_text("--msaa {} is not supported by {}; it supports {}", settings.msaa,
                                 device.adapter().name, join(names, ", ")));
}

gpu::TextureDesc FrameTargets::color_desc(bool srgb) const {
    const Rgba8 fill = background_of(settings_);
    const auto level = [&](uint8_t value) { return srgb ? from_srgb8(value) : static_cast<float>(value) / 255; };
    return {.size = size_,
            .format = srgb ? DXGI_FORMAT_R8G8B8A8_UNORM_SRGB : DXGI_FORMAT_R8G8B8A8_UNORM,
            .render_target = true,
            .clear_color = {level(fill.r), level(fill.g), level(fill.b), static_cast<float>(fill.a) / 255}};
}

RenderTarget& FrameTargets::color() {
    if (samples_ == 1 && !wide_) return get(FrameTexture::scene_linear);
    gpu::TextureDesc desc = color_desc(true);
    desc.samples = samples_;
    if (wide_) desc.format = DXGI_FORMAT_R16G16B16A16_UNORM;
    return color_ ? *color_ : color_.emplace(device_, descriptors_, "the colour target", desc);
}

RenderTarget& FrameTargets::depth() {
    const gpu::TextureDesc desc{
        .size = size_, .format = depth_format_, .samples = samples_, .sampled = has_user_passes_};
    return depth_ ? *depth_ : depth_.emplace(device_, descriptors_, "the depth target", desc);
}

RenderTarget& FrameTargets::get(FrameTexture which) {
    std::optional<RenderTarget>& target = asked_.at(static_cast<size_t>(which));
    if (target) return *target;
    if (which == FrameTexture::depth) {
        depth_is_read_ = true;
        if (samples_ == 1) return depth();
        return target.emplace(device_, descriptors_, "depth",
                              gpu::TextureDesc{.size = size_, .format = DXGI_FORMAT_R32_FLOAT, .render_target = true});
    }
    gpu::TextureDesc desc =
        color_desc(which == FrameTexture::scene_linear && settings_.channel == OutputChannel::color);
    desc.unordered_access = which == FrameTexture::output;
    return target.emplace(device_, descriptors_, which == FrameTexture::output ? "output" : "scene", desc);
}

} // namespace frameproof
