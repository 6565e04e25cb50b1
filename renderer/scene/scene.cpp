#include "renderer/scene/scene.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <cmath>

namespace frameproof {

std::string shader_model_from(std::string_view text) {
    constexpr std::string_view known[] = {"5.0", "5.1", "6.0", "6.1", "6.2", "6.3",
                                          "6.4", "6.5", "6.6", "6.7", "6.8", "6.9"};
    std::string model = replace_all(text, "_", ".") + (text.size() == 1 ? ".0" : "");
    if (std::ranges::count(known, model) == 0)
        throw InputError(format_text("unknown shader model '{}'; expected 5.0, 5.1, or 6.0 to 6.9", text));
    return model;
}

glm::mat3 TextureTransform::matrix(double time) const {
    const double angle = rotation + spin * time;
    const glm::dvec2 shift = glm::dvec2(offset) + glm::dvec2(scroll) * time;
    return glm::dmat3(glm::dvec3(std::cos(angle), -std::sin(angle), 0) * double{scale.x},
                      glm::dvec3(std::sin(angle), std::cos(angle), 0) * double{scale.y}, glm::dvec3(shift, 1));
}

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
