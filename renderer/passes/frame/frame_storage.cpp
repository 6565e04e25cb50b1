#include "renderer/passes/frame/frame_storage.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/gpu/rules.h"
#include "renderer/image/pack.h"

#include <algorithm>

namespace frameproof {
namespace {

Size size_of_target(const Scene& scene, const Target& target, Size frame) {
    if (target.size) return *target.size;
    const glm::dvec2 sides = max(round(glm::dvec2(frame.width, frame.height) * target.scale), 1.0);
    if (std::max(sides.x, sides.y) > limits::image_side || sides.x * sides.y > limits::image_pixels)
        throw InputError(to_utf8(scene.file),
                         format_text("the target '{}' would be {}x{}; the limit is {} a side and {} in all",
                                     target.name, sides.x, sides.y, limits::image_side, limits::image_pixels));
    return {static_cast<int>(sides.x), static_cast<int>(sides.y)};
}

} // namespace

RenderTarget::RenderTarget(gpu::Device& device, gpu::Descriptors& descriptors, std::string name,
                           const gpu::TextureDesc& desc)
    : texture(device, std::move(name), desc) {
    if (desc.render_target || texture.format().is_depth()) view = descriptors.target_view(texture);
}

RenderTarget& FrameStorage::create(const std::string& name, const gpu::TextureDesc& desc, Lifetime lifetime) {
    has_history_ |= lifetime == Lifetime::sequence;
    const auto [entry, is_new] = builtins_.try_emplace(name, device_, descriptors_, name, desc);
    gpu::require(is_new, name, "two passes create a texture of this name");
    return entry->second;
}

gpu::Buffer& FrameStorage::create_buffer(const std::string& name, uint64_t bytes, Lifetime lifetime) {
    has_history_ |= lifetime == Lifetime::sequence;
    return builtin_buffers_.emplace_back(device_, name, bytes, gpu::Buffer::Use::gpu_write);
}

RenderTarget* FrameStorage::find(const std::string& name) {
    const auto found = builtins_.find(name);
    return found == builtins_.end() ? nullptr : &found->second;
}

gpu::TextureDesc FrameStorage::desc_of(const Target& target, Size frame_size) const {
    const FormatInfo& format = format_info(target.format);
    gpu::TextureDesc desc{size_of_target(scene_, target, frame_size), gpu::dxgi_format(target.format), target.shape,
                          target.layers};
    desc.mips = std::min(target.mips, mip_count(desc.size, target.shape == TextureShape::volume ? target.layers : 1));
    desc.samples = target.samples;
    desc.render_target = !format.is_depth();
    desc.unordered_access = desc.render_target && target.samples == 1 && format.kind != NumberKind::srgb &&
                            device_.supports(desc.format, D3D12_FORMAT_SUPPORT1_TYPED_UNORDERED_ACCESS_VIEW);
    const glm::vec4 clear =
        target.clear.value_or(glm::dvec4(format.is_depth() && !scene_.conventions.reversed_z ? 1 : 0));
    desc.clear_color = {clear.r, clear.g, clear.b, clear.a};
    desc.clear_depth = clear.r;
    if (!device_.supports(desc.format, format.is_depth() ? D3D12_FORMAT_SUPPORT1_DEPTH_STENCIL
                                                         : D3D12_FORMAT_SUPPORT1_RENDER_TARGET) ||
        (desc.samples > 1 && std::ranges::count(device_.sample_counts(desc.format, desc.format), desc.samples) == 0))
        throw InputError(to_utf8(scene_.file),
                         format_text("{} cannot make the target '{}' in the format {}, with {} samples a pixel",
                                     device_.adapter().name, target.name, format.name, desc.samples));
    return desc;
}

/// A file fills the first mip level, and the others are zeros.
std::unique_ptr<gpu::Texture> FrameStorage::upload_start(const Target& target, const gpu::TextureDesc& desc) {
    const Size all_layers{desc.size.width, desc.size.height * target.layers};
    std::string texels;
    if (target.start) {
        const TextureData& start = scene_.texture_data[target.start];
        // The search for NaN widens a target's format.
        texels = start.format == target.format
                     ? start.bytes
                     : pack_pixels(make_pixels(start.format, all_layers, start.bytes), target.format);
    } else {
        const std::string texel = target.exact_clear();
        for (size_t index = 0; index < all_layers.area(); ++index) texels += texel;
    }
    const std::string zeros(target.start && desc.mips > 1 ? texels.size() : 0, '\0');
    auto texture = std::make_unique<gpu::Texture>(device_, target.name, desc);
    for (size_t layer = 0, offset = 0; layer < static_cast<size_t>(texture->array_size()); ++layer)
        for (int mip = 0; mip < desc.mips; ++mip) {
            const size_t taken = uploads_.write(*texture, texture->subresource(mip, static_cast<int>(layer)),
                                                mip == 0       ? &texels[offset]
                                                : target.start ? zeros.data()
                                                               : texels.data());
            if (mip == 0) offset += taken;
        }
    return texture;
}

gpu::Texture& FrameStorage::target(Id<Target> id, Size frame_size) {
    if (const auto found = targets_.find(id); found != targets_.end()) return *found->second.texture;
    const Target& target = scene_.targets[id];
    has_history_ |= target.persist;
    UserTarget made{std::make_unique<gpu::Texture>(device_, target.name, desc_of(target, frame_size))};
    for (int mip = 0; mip < made.texture->shape().mips; ++mip)
        made.mips.push_back(descriptors_.target_view(*made.texture, mip));
    if (target.start || !target.exact_clear().empty()) made.start = upload_start(target, made.texture->shape());
    return *(targets_[id] = std::move(made)).texture;
}

gpu::Texture& FrameStorage::previous(Id<Target> id, Size frame_size) {
    const gpu::Texture& current = target(id, frame_size);
    has_history_ = true;
    std::unique_ptr<gpu::Texture>& copy = targets_[id].previous;
    if (!copy) copy = std::make_unique<gpu::Texture>(device_, current.name(), current.shape());
    return *copy;
}

gpu::Buffer& FrameStorage::buffer(Id<Buffer> id) {
    return user_buffer(id, false);
}

gpu::Buffer& FrameStorage::counter(Id<Buffer> id) {
    const Id<Buffer> named = scene_.buffers[id].counter;
    return user_buffer(named ? named : id, !named);
}

gpu::Buffer& FrameStorage::user_buffer(Id<Buffer> id, bool is_counter) {
    auto& [initial, working] = buffers_[{id, is_counter}];
    if (working) return *working;
    const Buffer& buffer = scene_.buffers[id];
    has_history_ |= buffer.persist;
    const uint32_t bytes = is_counter ? sizeof(uint32_t) : buffer.bytes;
    const auto contents = std::as_bytes(std::span(buffer.contents)).first(is_counter ? 0 : buffer.contents.size());
    initial = std::make_unique<gpu::Buffer>(device_, buffer.name, bytes, gpu::Buffer::Use::gpu_read);
    working = std::make_unique<gpu::Buffer>(device_, buffer.name, bytes, gpu::Buffer::Use::gpu_write);
    uploads_.write(*initial, 0, bytes, [&](std::byte* staging) {
        std::fill(std::ranges::copy(contents, staging).out, staging + bytes, std::byte{0});
    });
    return *working;
}

FrameStorage::Role FrameStorage::role_of(const gpu::Resource& resource) const {
    for (const auto& [id, target] : targets_) {
        if (target.texture.get() == &resource) return {true, scene_.targets[id].persist};
        if (target.previous.get() == &resource) return {.previous_of = target.texture.get()};
    }
    for (const auto& [key, buffer] : buffers_) {
        const Buffer& declared = scene_.buffers[key.first];
        if (buffer.working.get() == &resource)
            return {true, declared.persist, key.second, key.second ? NumberKind::unsigned_integer : declared.kind};
    }
    return {};
}

void FrameStorage::reset(gpu::CommandList& list, bool starts_sequence) {
    for (const auto& [id, target] : targets_) {
        if (target.previous && !starts_sequence) list.copy(*target.texture, *target.previous);
        const bool starts = starts_sequence || !scene_.targets[id].persist;
        if (starts && target.start) list.copy(*target.start, *target.texture);
        if (starts && !target.start)
            for (const gpu::TargetView& mip : target.mips) list.clear(mip);
        if (target.previous && starts_sequence) list.copy(*target.texture, *target.previous);
    }
    for (const auto& [key, buffer] : buffers_)
        if (starts_sequence || !scene_.buffers[key.first].persist) list.copy(*buffer.initial, *buffer.working);
}

} // namespace frameproof
