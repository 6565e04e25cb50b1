#include "renderer/passes/frame/frame_targets.h"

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

Rgba8 background_of(const Settings& settings) {
    return settings.channel == OutputChannel::color ? settings.background : Rgba8{0, 0, 0, settings.background.a};
}

FrameTargets::FrameTargets(gpu::Device& device, FrameStorage& storage, const DrawList& draws, const Settings& settings)
    : storage_(storage), draws_(draws), settings_(settings), size_(supersampled_size(settings)),
      samples_(settings.channel == OutputChannel::color && !draws.scene().meshes.empty() && !settings.traces_paths()
                   ? settings.msaa
                   : 1) {
    if (settings.bit_depth != 8 && settings.bit_depth != 16 && settings.bit_depth != 32)
        throw InputError(format_text("a picture has 8, 16 or 32 bits, not {}", settings.bit_depth));
    const DXGI_FORMAT color =
        settings.bit_depth == 8 ? DXGI_FORMAT_R8G8B8A8_UNORM_SRGB : DXGI_FORMAT_R32G32B32A32_FLOAT;
    std::vector<std::string> names;
    for (const int count : device.sample_counts(color, depth_desc().format)) {
        if (count == settings.msaa) return;
        names.push_back(std::to_string(count));
    }
    throw InputError(format_text("--msaa {} is not supported by {}; it supports {}", settings.msaa,
                                 device.adapter().name, join(names, ", ")));
}

gpu::TextureDesc FrameTargets::depth_desc() const {
    const Scene& scene = draws_.scene();
    return {.size = size_,
            .format = depth_format_for(scene),
            .samples = samples_,
            .sampled = !scene.passes.empty() || !settings_.outputs.empty() || settings_.readable_depth,
            .clear_depth = scene.conventions.reversed_z ? 0.0F : 1.0F};
}

gpu::TextureDesc FrameTargets::color_desc(DXGI_FORMAT format, bool encoded) const {
    const Rgba8 fill = background_of(settings_);
    const auto level = [&](uint8_t value) { return encoded ? static_cast<float>(value) / 255 : from_srgb8(value); };
    return {.size = size_,
            .format = format,
            .render_target = true,
            .clear_color = {level(fill.r), level(fill.g), level(fill.b), static_cast<float>(fill.a) / 255}};
}

PixelView::Alpha FrameTargets::drawn_alpha() const {
    using enum PixelView::Alpha;
    if (settings_.background.a == 0) return draws_.batches().empty() ? straight : premultiplied;
    return has(FrameTexture::output) ? straight : ignored;
}

bool FrameTargets::is_unclamped() const {
    const Scene& scene = draws_.scene();
    if (!settings_.unclamped || settings_.bit_depth != 8 || settings_.supersample != 1 || settings_.skybox ||
        !settings_.outputs.empty() || !scene.meshes.empty() || scene.passes.size() != 1)
        return false;
    const UserPass& pass = scene.passes.front();
    return pass.kind == UserPass::Kind::draw && pass.targets.empty() && !pass.depth && !pass.state.blend;
}

// Blending needs more than 8 bits, since each layer would add a rounding.
bool FrameTargets::needs_16_bits() const {
    const bool layered =
        blends(draws_.scene()) || settings_.traces_paths() || settings_.ground || settings_.has_translucent_glass();
    return settings_.bit_depth == 16 || (settings_.channel == OutputChannel::color && layered);
}

RenderTarget& FrameTargets::texture(const std::string& name, const gpu::TextureDesc& desc) {
    RenderTarget* made = storage_.find(name);
    return made ? *made : storage_.create(name, desc);
}

Picture FrameTargets::get(FrameTexture which) {
    asked_.at(static_cast<size_t>(which)) = true;
    return frame_texture(which);
}

Picture FrameTargets::frame_texture(FrameTexture which) {
    const std::string name(frame_texture_names[static_cast<size_t>(which)]);
    if (which == FrameTexture::depth)
        return {&texture(
            name, samples_ == 1
                      ? depth_desc()
                      : gpu::TextureDesc{.size = size_, .format = DXGI_FORMAT_R32_FLOAT, .render_target = true})};
    const bool floats =
        which == FrameTexture::scene_hdr || (which == FrameTexture::output && settings_.bit_depth == 32);
    const bool is_color = settings_.channel == OutputChannel::color;
    const bool decodes = which == FrameTexture::scene_linear && is_color;
    const bool encoded = is_color && !floats && !decodes;
    gpu::TextureDesc desc = color_desc(floats                      ? DXGI_FORMAT_R32G32B32A32_FLOAT
                                       : decodes                   ? DXGI_FORMAT_R8G8B8A8_UNORM_SRGB
                                       : settings_.bit_depth == 16 ? DXGI_FORMAT_R16G16B16A16_UNORM
                                                                   : DXGI_FORMAT_R8G8B8A8_UNORM,
                                       encoded);
    if (which == FrameTexture::output && is_unclamped()) desc.format = DXGI_FORMAT_R32G32B32A32_FLOAT;
    desc.unordered_access = which == FrameTexture::output;
    // Floats stay premultiplied, as in EXR. Any other texture that shaders see holds what a PNG would.
    const bool is_read = has(FrameTexture::scene) || has(FrameTexture::scene_linear) || has(FrameTexture::output);
    PixelView::Alpha alpha = drawn_alpha();
    if (alpha == PixelView::Alpha::premultiplied && !floats && (is_read || settings_.bit_depth == 16))
        alpha = PixelView::Alpha::straight;
    return {&texture(name, desc), alpha, encoded};
}

Picture FrameTargets::resolved(bool scene_linear) {
    if (scene_linear) return frame_texture(FrameTexture::scene_hdr);
    if (needs_16_bits()) return frame_texture(FrameTexture::scene);
    const Picture picture_itself = frame_texture(FrameTexture::scene_linear);
    if (picture_itself.alpha == drawn_alpha()) return picture_itself;
    return {&texture("resolved", picture_itself.target->texture.shape()), drawn_alpha()};
}

void FrameTargets::add_scene_target(bool scene_linear) {
    const std::string suffix = scene_targets_.empty() ? "" : scene_linear ? "_hdr" : "_ldr";
    const bool floats = scene_linear || settings_.bit_depth == 16;
    const bool encoded = !scene_linear && settings_.channel == OutputChannel::color &&
                         draws_.scene().conventions.encoded_output && has_user_materials(draws_.scene());
    gpu::TextureDesc desc = color_desc(floats            ? DXGI_FORMAT_R32G32B32A32_FLOAT
                                       : needs_16_bits() ? DXGI_FORMAT_R16G16B16A16_UNORM
                                                         : DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
                                       encoded);
    desc.samples = samples_;
    Macros macros;
    if (encoded) macros["ENCODED_OUTPUT"] = "1";
    if (scene_linear)
        macros["SCENE_LINEAR"] = "1";
    else if (settings_.tonemap != ToneMap::none)
        macros[settings_.tonemap == ToneMap::aces ? "TONE_MAP_ACES" : "TONE_MAP_NEUTRAL"] = "1";
    if (!scene_linear && !needs_16_bits()) macros["ROUND_TO_8_BITS"] = "1";
    const bool needs_resolve = samples_ > 1 || (!scene_linear && needs_16_bits());
    scene_targets_.push_back({needs_resolve ? storage_.create("color" + suffix, desc) : *resolved(scene_linear).target,
                              texture(samples_ > 1 ? "multisampled_depth" + suffix : "depth" + suffix, depth_desc()),
                              scene_linear, encoded, suffix, macros});
}

const std::vector<SceneTarget>& FrameTargets::scene_targets() {
    if (picture.target) return scene_targets_;
    const bool floats = settings_.bit_depth == 32;
    const bool reads_display = has(FrameTexture::scene) || has(FrameTexture::scene_linear);
    const bool reads_light = has(FrameTexture::scene_hdr);
    if (!has(FrameTexture::output) || !draws_.batches().empty() || settings_.skybox || reads_display || reads_light ||
        has(FrameTexture::depth))
        add_scene_target(floats);
    if (floats ? reads_display : reads_light) add_scene_target(!floats);
    picture = has(FrameTexture::output) ? frame_texture(FrameTexture::output) : resolved(floats);
    return scene_targets_;
}

} // namespace frameproof
