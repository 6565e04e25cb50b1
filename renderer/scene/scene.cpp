#include "renderer/scene/scene.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/image/pack.h"

#include <glm/gtc/quaternion.hpp>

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

std::string Target::exact_clear() const {
    const FormatInfo& info = format_info(format);
    if (!clear || !info.is_integer()) return "";
    const std::array values{clear->r, clear->g, clear->b, clear->a};
    const auto used = std::span(values).first(info.channels);
    const std::string texel = pack_elements(used, format);
    return std::ranges::all_of(used, [](double value) { return std::abs(value) <= 0x1p24; }) ? "" : texel;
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

size_t choose_named(const std::vector<std::string>& names, std::string_view kind, std::string_view wanted,
                    const Path& file) {
    if (const auto named = std::ranges::find(names, wanted); named != names.end()) return named - names.begin();
    std::vector<std::string_view> known;
    for (size_t index = 0; index < names.size(); ++index) {
        if (std::to_string(index) == wanted) return index;
        if (!names[index].empty()) known.push_back(names[index]);
    }
    const std::string hint = names.empty()   ? "; the file has none"
                             : known.empty() ? format_text("; the last index is {}", names.size() - 1)
                                             : suggest(wanted, known);
    throw InputError(to_utf8(file), format_text("there is no {} '{}'{}", kind, wanted, hint));
}

void replace_matrix_with_transform(Node& node) {
    if (!node.matrix) return;
    glm::dmat3 axes(*node.matrix);
    const double sign = glm::determinant(axes) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; ++axis) {
        node.transform.scale[axis] = sign * glm::length(axes[axis]);
        if (node.transform.scale[axis] != 0) axes[axis] /= node.transform.scale[axis];
    }
    node.transform.rotation = glm::normalize(glm::quat_cast(axes));
    node.transform.translation = (*node.matrix)[3];
    node.matrix.reset();
}

} // namespace frameproof
