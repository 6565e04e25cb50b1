#include "renderer/load/models/plain_model.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/values.h"
#include "renderer/image/color.h"
#include "renderer/load/models/common/mesh_repair.h"
#include "renderer/load/models/common/named_file.h"
#include "renderer/scene/mesh.h"

#include <algorithm>
#include <cfloat>

namespace frameproof {

glm::vec3 PlainModel::finite_local(const glm::dvec3& position) {
    constexpr double distant = 8192; // from here on, floats are a thousandth apart
    if (!origin_) origin_ = glm::length(position) > distant ? glm::round(position) : glm::dvec3(0);
    is_near_origin_ = *origin_ == glm::dvec3(0);
    return glm::clamp(position - *origin_, double{-FLT_MAX}, double{FLT_MAX});
}

Id<Image> PlainModel::image(std::string_view name, const Path& referrer, std::string_view where, bool look_beside) {
    Id<Image>& id = image_ids_[{referrer, std::string(name)}];
    if (id) return id;
    return id = images.add([&]() -> ImageQueue::Source {
        NamedFile file = blame(
            where, [&] { return read_named_file(unquoted(name), referrer, files, look_beside, &texture_search_); });
        return {std::move(file.bytes), format_text("{}: {}", where, to_utf8(file.path)), file.path};
    });
}

void PlainModel::mend(RawMesh& raw) {
    const std::string file = to_utf8(path);
    if (drop_non_finite_positions(raw.mesh, non_finite_place_.empty() ? file : non_finite_place_, options))
        raw.face_sizes.clear();
    repair_normals(raw.mesh, file);
    Vertices& vertices = raw.mesh.vertices;
    if (zero_non_finite(vertices.colors)) options.tolerate(file, "a vertex colour is not finite", "draws it black");
    if (!raw.material) {
        Id<Material>& plain = plain_materials_[vertices.colors.empty() ? 0 : 1];
        if (!plain) plain = scene.materials.add(vertices.colors.empty() ? default_material(options) : plain_material());
        raw.material = plain;
    }
    for (size_t set = 0; set < vertices.uvs.size(); ++set) {
        const bool is_read = std::ranges::any_of(scene.materials[raw.material].maps,
                                                 [&](const auto& map) { return map.second.uv_set == set; });
        if (zero_non_finite(vertices.uvs[set]) && is_read)
            options.tolerate(file, "a texture coordinate is not finite", "takes it for 0");
        if (is_read && vertices.uvs[set].empty() && !vertices.positions.empty())
            tolerate(file, "a mesh has a texture but no texture coordinates", "draws it with one texel");
    }
}

Part PlainModel::add_part(Mesh mesh, Id<Material> material) {
    const auto& maps = scene.materials[material].maps;
    if (const auto normal = maps.find(Map::normal); normal != maps.end())
        generate_tangents(mesh, normal->second.uv_set);
    return {scene.meshes.add(std::move(mesh)), material};
}

Id<Material> PlainModel::one_sided(Id<Material> material) {
    Id<Material>& id = one_sided_[material];
    if (!id) id = scene.materials.add(scene.materials[material]);
    scene.materials[id].state.cull = Cull::back;
    return id;
}

std::vector<std::vector<Part>> PlainModel::add_meshes(std::vector<RawMesh> meshes) {
    for (RawMesh& raw : meshes) mend(raw);
    std::vector<std::vector<Part>> parts;
    for (const std::vector<bool>& paired : find_back_to_back(meshes, scene.materials)) {
        auto& [mesh, material, face_sizes] = meshes[parts.size()];
        std::vector<Part>& made = parts.emplace_back();
        if (paired.empty()) {
            if (!mesh.vertices.positions.empty()) made.push_back(add_part(std::move(mesh), material));
            continue;
        }
        std::vector<uint32_t> single;
        std::vector<uint32_t> twinned;
        for (size_t corner = 0; corner < corner_count(mesh); ++corner)
            (paired[corner / 3] ? twinned : single).push_back(vertex_of_corner(mesh, corner));
        if (!single.empty()) made.push_back(add_part(sub_mesh(mesh, std::move(single)), material));
        made.push_back(add_part(sub_mesh(mesh, std::move(twinned)), one_sided(material)));
    }
    return parts;
}

Scene PlainModel::finish(std::vector<RawMesh> meshes) {
    images.decode();
    Node node;
    node.transform.translation = origin_.value_or(glm::dvec3(0));
    for (const std::vector<Part>& parts : add_meshes(std::move(meshes)))
        node.parts.insert(node.parts.end(), parts.begin(), parts.end());
    scene.nodes.add(std::move(node));
    return std::move(scene);
}

Scene PlainModel::finish(RawMesh mesh) {
    std::vector<RawMesh> meshes;
    meshes.push_back(std::move(mesh));
    return finish(std::move(meshes));
}

std::string_view unquoted(std::string_view name) {
    return name.size() > 2 && name.front() == '"' && name.back() == '"' ? name.substr(1, name.size() - 2) : name;
}

glm::vec4 vertex_color(const glm::dvec3& srgb) {
    const glm::vec3 color = glm::clamp(srgb, 0.0, 1.0);
    return {srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b), 1};
}

} // namespace frameproof
