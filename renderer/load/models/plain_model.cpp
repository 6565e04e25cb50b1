#include "renderer/load/models/plain_model.h"

#include "renderer/core/format.h"
#include "renderer/core/values.h"
#include "renderer/image/color.h"
#include "renderer/load/models/common/named_file.h"
#include "renderer/load/models/common/normals.h"
#include "renderer/scene/mesh_tools.h"

#include <cfloat>

namespace frameproof {

glm::vec3 PlainModel::local(const glm::dvec3& position) {
    constexpr double distant = 8192; // from here on, floats are a thousandth apart
    if (!origin_) origin_ = glm::length(position) > distant ? glm::round(position) : glm::dvec3(0);
    return glm::clamp(position - *origin_, double{-FLT_MAX}, double{FLT_MAX});
}

Id<Image> PlainModel::image(std::string_view name, const Path& referrer, std::string_view where, bool look_beside) {
    Id<Image>& id = image_ids_[{referrer, std::string(name)}];
    if (id) return id;
    return id = images.add([&]() -> ImageQueue::Source {
        NamedFile file = blame(where, [&] { return read_named_file(unquoted(name), referrer, files, look_beside); });
        return {std::move(file.bytes), format_text("{}: {}", where, to_utf8(file.path))};
    });
}

Part PlainModel::make_part(Mesh mesh, Id<Material> material) {
    if (!material) {
        const bool colored = !mesh.vertices.colors.empty();
        Id<Material>& plain = plain_materials_[colored ? 1 : 0];
        if (!plain) plain = scene.materials.add(colored ? plain_material() : default_material(options));
        material = plain;
    }
    const auto& maps = scene.materials[material].maps;
    repair_normals(mesh);
    if (const auto normal = maps.find(Map::normal); normal != maps.end())
        generate_tangents(mesh, normal->second.uv_set);
    return {scene.meshes.add(std::move(mesh)), material};
}

void PlainModel::add(Mesh mesh, Id<Material> material) {
    if (!mesh.vertices.positions.empty()) parts_.push_back(make_part(std::move(mesh), material));
}

Scene PlainModel::finish() {
    images.decode();
    Node node;
    node.transform.translation = origin_.value_or(glm::dvec3(0));
    node.parts = std::move(parts_);
    scene.nodes.add(std::move(node));
    return std::move(scene);
}

std::string_view unquoted(std::string_view name) {
    return name.size() > 2 && name.front() == '"' && name.back() == '"' ? name.substr(1, name.size() - 2) : name;
}

glm::vec4 vertex_color(const glm::dvec3& srgb) {
    const glm::vec3 color = glm::clamp(srgb, 0.0, 1.0);
    return {srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b), 1};
}

} // namespace frameproof
