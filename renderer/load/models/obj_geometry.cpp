#include "renderer/load/models/obj_geometry.h"

#include "renderer/scene/mesh.h"

#include <algorithm>

namespace frameproof {

uint32_t ObjGeometry::UseTable::number(uint32_t position, const Use& use, size_t fresh) {
    constexpr int longest_search = 32; // keeps the tip of a fine cone linear; a use that is missed costs one vertex
    if (position >= latest_.size()) latest_.resize(size_t{position} + 1, ObjCorner::none);
    uint32_t link = latest_[position];
    for (int step = 0; link != ObjCorner::none && step < longest_search; ++step, link = links_[link].earlier)
        if (const Use& known = links_[link].use; known[0] == use[0] && known[1] == use[1] && known[2] == use[2])
            return links_[link].number;
    links_.push_back({use, static_cast<uint32_t>(fresh), latest_[position]});
    latest_[position] = static_cast<uint32_t>(links_.size() - 1);
    return links_.back().number;
}

size_t ObjGeometry::add(Topology topology, std::span<const ObjCorner> corners, std::span<const uint32_t> order,
                        size_t material, uint32_t smoothing_group) {
    Normals normals = topology == Topology::triangles && smoothing_group != 0 ? Normals::smoothed : Normals::none;
    if (std::ranges::all_of(corners, [](const ObjCorner& corner) { return corner.normal != ObjCorner::none; }))
        normals = Normals::given;
    const BatchKey key{material, topology, normals};
    if (batches_.empty() || batches_[current_].key != key) {
        current_ = batch_numbers_.try_emplace(key, static_cast<uint32_t>(batches_.size())).first->second;
        if (current_ == batches_.size()) batches_.push_back({key});
    }
    BatchCorners& batch = batches_[current_];

    batch.face_sizes.push_back(static_cast<uint32_t>(order.size() / 3));
    const size_t before = batch.vertices.size();
    for (const uint32_t place : order) {
        ObjCorner corner = corners[place];
        if (normals == Normals::smoothed) {
            std::vector<glm::vec3>& positions = smoothed_.vertices.positions;
            corner.normal = smooth_uses_.number(corner.position, {smoothing_group}, positions.size());
            if (corner.normal == positions.size()) positions.push_back(lists.positions[corner.position]);
            smoothed_.indices.push_back(corner.normal);
        }
        batch.indices.push_back(
            vertex_uses_.number(corner.position, {current_, corner.uv, corner.normal}, batch.vertices.size()));
        if (batch.indices.back() == batch.vertices.size()) batch.vertices.push_back(corner);
    }
    return batch.vertices.size() - before;
}

Mesh ObjGeometry::gather(BatchCorners& batch) const {
    const auto [material, topology, normals] = batch.key;
    const bool has_uvs =
        std::ranges::any_of(batch.vertices, [](const ObjCorner& corner) { return corner.uv != ObjCorner::none; });
    Mesh mesh{topology, {}, std::move(batch.indices)};
    Vertices& vertices = mesh.vertices;
    vertices.positions.reserve(batch.vertices.size());
    for (const ObjCorner& corner : batch.vertices) {
        vertices.positions.push_back(lists.positions[corner.position]);
        if (!lists.colors.empty()) vertices.colors.push_back(lists.colors[corner.position]);
        if (has_uvs)
            vertices.uvs[0].push_back(corner.uv == ObjCorner::none ? glm::vec2(0, 1) : lists.uvs[0][corner.uv]);
        if (normals != Normals::none)
            vertices.normals.push_back((normals == Normals::given ? lists : smoothed_.vertices).normals[corner.normal]);
    }
    return mesh;
}

std::vector<ObjGeometry::Batch> ObjGeometry::finish() {
    if (!lists.colors.empty()) lists.colors.resize(lists.positions.size(), glm::vec4(1));
    generate_smooth_normals(smoothed_);
    std::vector<Batch> meshes;
    meshes.reserve(batches_.size());
    for (BatchCorners& batch : batches_)
        meshes.push_back({std::get<0>(batch.key), gather(batch), std::move(batch.face_sizes)});
    if (meshes.empty()) {
        lists.uvs[0].clear();
        if (lists.normals.size() != lists.positions.size()) lists.normals.clear();
        meshes.push_back({0, {Topology::points, std::move(lists)}});
    }
    return meshes;
}

} // namespace frameproof
