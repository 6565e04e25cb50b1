#include "renderer/passes/user_storage.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/passes/translate.h"

#include <algorithm>
#include <cstring>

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

UserStorage::UserStorage(gpu::Device& device, gpu::Descriptors& descriptors, gpu::UploadBatch& uploads,
                         const Scene& scene, Size frame_size) {
    for (const Target& target : scene.targets)
        targets_.emplace_back(device, descriptors, target.name,
                              gpu::TextureDesc{.size = size_of_target(scene, target, frame_size),
                                               .format = format_of(target.format),
                                               .render_target = true,
                                               .unordered_access = true});
    for (const Buffer& buffer : scene.buffers) {
        working_.emplace_back(device, buffer.name, buffer.bytes, gpu::Buffer::Use::gpu_write);
        initial_.emplace_back(device, buffer.name, buffer.bytes, gpu::Buffer::Use::gpu_read);
        uploads.write(initial_.back(), 0, buffer.bytes, [&](std::byte* staging) {
            const auto contents = std::as_bytes(std::span(buffer.contents));
            std::fill(std::copy_n(contents.begin(), std::min<size_t>(contents.size(), buffer.bytes), staging),
                      staging + buffer.bytes, std::byte{0});
        });
    }
}

void UserStorage::reset(gpu::CommandList& list) {
    for (const RenderTarget& target : targets_) list.clear(target.view);
    for (size_t index = 0; index < working_.size(); ++index) list.copy(initial_[index], working_[index]);
}

} // namespace frameproof
