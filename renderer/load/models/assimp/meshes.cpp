#include "renderer/core/format.h"
#include "renderer/load/models/assimp/conversion.h"
#include "renderer/load/models/common/mesh_repair.h"
#include "renderer/load/models/polygon.h"

#include <algorithm>

namespace frameproof::assimp {
namespace {

std::vector<glm::vec3> vectors_of(const aiVector3D* first, size_t count) {
    std::vector<glm::vec3> vectors;
    for (const aiVector3D& vector : array_of(first, count)) vectors.emplace_back(vector.x, vector.y, vector.z);
    return vectors;
}

Vertices convert_vertices(const aiMesh& source) {
    const size_t count = source.mNumVertices;
    Vertices vertices{vectors_of(source.mVertices, count), vectors_of(source.mNormals, count)};
    for (size_t set = 0; set < vertices.uvs.size(); ++set)
        for (const aiVector3D& uv : array_of(source.mTextureCoords[set], count))
            vertices.uvs[set].emplace_back(uv.x, 1 - uv.y);
    for (const aiColor4D& color : array_of(source.mColors[0], count))
        vertices.colors.push_back(vertex_color({color.r, color.g, color.b}));
    return vertices;
}

/// Assimp lists the vertices of each bone; we list the bones of each vertex, in as many sets of four as it takes.
void convert_influences(Conversion& conversion, const aiMesh& source, Mesh& mesh) {
    if (source.mNumBones > UINT16_MAX) conversion.fail(format_text("a mesh has {} bones", source.mNumBones));
    std::vector<uint32_t> used(source.mNumVertices);
    for (unsigned bone = 0; bone < source.mNumBones; ++bone) {
        for (const aiVertexWeight& weight : array_of(source.mBones[bone]->mWeights, source.mBones[bone]->mNumWeights)) {
            if (!(weight.mWeight > 0)) continue;
            if (weight.mVertexId >= used.size()) conversion.fail("a bone moves a vertex that is not there");
            const uint32_t slot = used[weight.mVertexId]++;
            if (slot / 4 == mesh.influences.size()) {
                conversion.model.budget.vertices.spend(used.size(), conversion);
                mesh.influences.emplace_back(used.size());
            }
            JointInfluences& four = mesh.influences[slot / 4][weight.mVertexId];
            four.joints[static_cast<int>(slot % 4)] = static_cast<uint16_t>(bone);
            four.weights[static_cast<int>(slot % 4)] = std::min(weight.mWeight, 1.0F);
        }
    }
}

void convert_morph_targets(Conversion& conversion, const aiMesh& source, Mesh& mesh) {
    const auto displacements = [&](const aiVector3D* first, size_t count, const std::vector<glm::vec3>& base) {
        std::vector<glm::vec3> moved = vectors_of(first, count == base.size() ? count : 0);
        if (source.mMethod != aiMorphingMethod_MORPH_RELATIVE)
            for (size_t at = 0; at < moved.size(); ++at) moved[at] -= base[at];
        if (zero_non_finite(moved))
            conversion.model.options.tolerate(to_utf8(conversion.path), "a morph target is not finite",
                                              "leaves those vertices in place");
        return moved;
    };
    for (const aiAnimMesh* target : array_of(source.mAnimMeshes, source.mNumAnimMeshes)) {
        conversion.model.budget.vertices.spend(source.mNumVertices, conversion);
        if (target->mNumVertices != source.mNumVertices) conversion.fail("a morph target and its mesh differ in size");
        mesh.morph_targets.push_back({displacements(target->mVertices, target->mNumVertices, mesh.vertices.positions),
                                      displacements(target->mNormals, target->mNumVertices, mesh.vertices.normals)});
    }
}

} // namespace

std::vector<RawMesh> convert_mesh(Conversion& conversion, const aiMesh& source, Id<Material> material) {
    ModelBudget& budget = conversion.model.budget;
    budget.vertices.spend(source.mNumVertices, conversion);
    Mesh whole;
    whole.vertices = convert_vertices(source);
    convert_influences(conversion, source, whole);
    convert_morph_targets(conversion, source, whole);

    Triangulator triangulator([&](uint64_t steps) { budget.triangulation.spend(steps, conversion); });
    std::map<Topology, std::vector<uint32_t>> lists;
    std::vector<uint32_t> face_sizes;
    for (const aiFace& face : array_of(source.mFaces, source.mNumFaces)) {
        const std::span<const uint32_t> corners = array_of(face.mIndices, face.mNumIndices);
        if (corners.empty()) continue;
        if (const uint32_t most = std::ranges::max(corners); most >= whole.vertices.positions.size())
            conversion.fail(
                format_text("index {} is out of range: the mesh has {} vertices", most, source.mNumVertices));
        budget.indices.spend(corners.size() < 3 ? corners.size() : 3 * (corners.size() - 2), conversion);
        std::vector<uint32_t>& list = lists[static_cast<Topology>(std::min<size_t>(corners.size(), 3) - 1)];
        if (corners.size() >= 3) face_sizes.push_back(static_cast<uint32_t>(corners.size() - 2));
        if (corners.size() <= 3)
            list.insert(list.end(), corners.begin(), corners.end());
        else
            for (const uint32_t corner : triangulator.split(corners, whole.vertices.positions))
                list.push_back(corners[corner]);
    }

    std::vector<RawMesh> meshes;
    for (auto& [topology, indices] : lists) {
        whole.topology = topology;
        meshes.push_back({sub_mesh(whole, std::move(indices)), material, face_sizes});
    }
    return meshes;
}

} // namespace frameproof::assimp
