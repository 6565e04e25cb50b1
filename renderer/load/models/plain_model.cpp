#include "renderer/load/models/plain_model.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/image/color.h"
#include "renderer/load/models/common/normals.h"
#include "renderer/scene/mesh_tools.h"

#include <cfloat>

namespace frameproof {

glm::vec3 PlainModel::local(const glm::dvec3& position) {
    constexpr double distant = 8192; // from here on, floats are a thousandth apart
    if (!origin_) origin_ = glm::length(position) > distant ? glm::round(position) : glm::dvec3(0);
    return glm::clamp(position - *origin_, double{-FLT_MAX}, double{FLT_MAX});
}

Id<Image> PlainModel::image(std::string_view name, const Path& referrer, std::string_view where,
                            const FileReader& files) {
    Id<Image>& id = image_ids_[{referrer, std::string(name)}];
    if (id) return id;
    auto [path, bytes] = read_named_file(name, referrer, where, files);
    return id = images.add(std::move(bytes), format_text("{}: {}", where, to_utf8(path)));
}

void PlainModel::add(Mesh mesh, Id<Material> material) {
    if (mesh.vertices.positions.empty()) return;
    repair_normals(mesh);
    if (!material) {
        Material plain = plain_material();
        if (mesh.vertices.colors.empty()) plain.base_color = {0.5F, 0.5F, 0.5F, 1};
        material = scene.materials.add(std::move(plain));
    }
    if (scene.materials[material].maps.contains(Map::normal)) generate_tangents(mesh);
    parts_.push_back({scene.meshes.add(std::move(mesh)), material});
}

Scene PlainModel::finish() {
    images.decode();
    Node node;
    node.transform.translation = origin_.value_or(glm::dvec3(0));
    node.parts = std::move(parts_);
    scene.nodes.add(std::move(node));
    return std::move(scene);
}

std::pair<Path, std::string> read_named_file(std::string_view name, const Path& referrer, std::string_view where,
                                             const FileReader& files) {
    if (name.size() > 2 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
    const bool from_a_root = name.starts_with('/') || name.find(":\\") == 1 || name.find(":/") == 1;
    try {
        Path path = FileReader::resolve(referrer, name);
        std::error_code unreadable; // reading the file reports it
        if (from_a_root && !std::filesystem::exists(path, unreadable)) path = referrer.parent_path() / path.filename();
        return {path, files.read(path)};
    } catch (const InputError& error) {
        throw InputError(format_text("{}: {}", where, error.what()));
    }
}

Material plain_material() {
    Material material;
    material.metallic = 0;
    material.roughness = 0.6F;
    material.state.cull = Cull::none;
    return material;
}

glm::vec4 vertex_color(const glm::dvec3& srgb) {
    const glm::vec3 color = glm::clamp(srgb, 0.0, 1.0);
    return {srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b), 1};
}

} // namespace frameproof
