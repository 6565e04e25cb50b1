#include "renderer/scene/scene.h"

#include <algorithm>

namespace frameproof {

std::optional<ShaderResource> find_resource(const Scene& scene, std::string_view name) {
    for (const Target& target : scene.targets)
        if (target.name == name) return scene.targets.id_of(target);
    for (const Buffer& buffer : scene.buffers)
        if (buffer.name == name) return scene.buffers.id_of(buffer);
    const auto* own = std::ranges::find(frame_texture_names, name);
    if (own == std::end(frame_texture_names)) return std::nullopt;
    return static_cast<FrameTexture>(own - std::begin(frame_texture_names));
}

std::vector<std::string_view> resource_names(const Scene& scene) {
    std::vector<std::string_view> names;
    for (const Target& target : scene.targets) names.emplace_back(target.name);
    for (const Buffer& buffer : scene.buffers) names.emplace_back(buffer.name);
    names.insert(names.end(), std::begin(frame_texture_names), std::end(frame_texture_names));
    return names;
}

} // namespace frameproof
