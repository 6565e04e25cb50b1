#include "renderer/passes/frame_storage.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/gpu/rules.h"

#include <algorithm>

namespace frameproof {
namespace {

Size size_of_target(const Scene& scene, const Target& target, Size frame) {
    if (target.size) return *target.size;
    const glm::dvec2 sides = max(round(glm::dvec2(frame.width, frame.height) * target.scale), 1.0);
    if (std::max(sides.x, sides.y) > limits::image_side || sides.x * sides.y > limits::image_pixels)
        throw InputError(format_text("{}: the target '{}' would be {}x{}; the limit is {} a side and {} in all",
                                     to_utf8(scene.file), target.name, sides.x, sides.y, limits::image_side,
                                     limits::image_pixels));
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

gpu::Texture& FrameStorage::target(Id<Target> id, Size frame_size) {
    auto& [texture, mips] = targets_[id];
    if (texture) return *texture;
    const Target& target = scene_.targets[id];
    has_history_ |= target.persist;
    const gpu::TextureDesc desc{.size = size_of_target(scene_, target, frame_size),
                                .format = gpu::dxgi_format(target.format),
                                .render_target = true,
                                .unordered_access = true};
    texture = std::make_unique<gpu::Texture>(device_, target.name, desc);
    for (int mip = 0; mip < desc.mips; ++mip) mips.push_back(descriptors_.target_view(*texture, mip));
    return *texture;
}

gpu::Buffer& FrameStorage::buffer(Id<Buffer> id) {
    auto& [initial, working] = buffers_[id];
    if (working) return *working;
    const Buffer& buffer = scene_.buffers[id];
    has_history_ |= buffer.persist;
    initial = std::make_unique<gpu::Buffer>(device_, buffer.name, buffer.bytes, gpu::Buffer::Use::gpu_read);
    working = std::make_unique<gpu::Buffer>(device_, buffer.name, buffer.bytes, gpu::Buffer::Use::gpu_write);
    uploads_.write(*initial, 0, buffer.bytes, [&](std::byte* staging) {
        const auto contents = std::as_bytes(std::span(buffer.contents));
        std::fill(std::copy_n(contents.begin(), std::min<size_t>(contents.size(), buffer.bytes), staging),
                  staging + buffer.bytes, std::byte{0});
    });
    return *working;
}

void FrameStorage::reset(gpu::CommandList& list, bool starts_sequence) {
    for (const auto& [id, target] : targets_)
        if (starts_sequence || !scene_.targets[id].persist)
            for (const gpu::TargetView& mip : target.mips) list.clear(mip);
    for (const auto& [id, buffer] : buffers_)
        if (starts_sequence || !scene_.buffers[id].persist) list.copy(*buffer.initial, *buffer.working);
}

} // namespace frameproof
