#include "renderer/load/models/back_to_back.h"

#include "renderer/scene/mesh.h"

#include <algorithm>
#include <bit>

namespace frameproof {
namespace {

struct SignedFace {
    /// The signed area, modulo 2^64, of the polygon that hashes of its corners make in a plane. So it does not depend
    /// on the first corner or on the triangulation, and reversing the corners negates it.
    uint64_t signature;
    uint32_t mesh;
    uint32_t first_triangle;
    uint32_t triangles;
};

uint64_t scrambled(uint64_t bits) {
    for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15;
    return bits ^ bits >> 31;
}

std::array<uint64_t, 2> hashed_point(const glm::vec3& position) {
    uint64_t hash = 1;
    for (int axis = 0; axis < 3; ++axis)
        hash = scrambled(hash + std::bit_cast<uint32_t>(position[axis] + 0.0F)); // no -0
    return {hash, scrambled(hash)};
}

void add_signed_faces(std::vector<SignedFace>& faces, const RawMesh& raw, uint32_t number) {
    if (raw.mesh.topology != Topology::triangles) return;
    const auto point = [&](size_t corner) {
        return hashed_point(raw.mesh.vertices.positions[vertex_of_corner(raw.mesh, corner)]);
    };
    for (uint32_t triangle = 0, face = 0; triangle < corner_count(raw.mesh) / 3; ++face) {
        SignedFace signed_face{0, number, triangle, raw.face_sizes.empty() ? 1 : raw.face_sizes.at(face)};
        for (; triangle < signed_face.first_triangle + signed_face.triangles; ++triangle) {
            const size_t first = 3 * size_t{triangle};
            const auto a = point(first);
            const auto b = point(first + 1);
            const auto c = point(first + 2);
            signed_face.signature += (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        }
        if (signed_face.signature != 0) faces.push_back(signed_face);
    }
}

/// A one-hash Bloom filter, so that few faces of an ordinary model need sorting.
void keep_likely_pairs(std::vector<SignedFace>& faces) {
    std::vector<bool> seen(std::bit_ceil(32 * faces.size()));
    const auto slot = [&](uint64_t signature) { return seen[(signature >> 24) & (seen.size() - 1)]; };
    for (const SignedFace& face : faces) slot(face.signature) = true;
    std::erase_if(faces, [&](const SignedFace& face) { return !slot(0 - face.signature); });
}

} // namespace

std::vector<std::vector<bool>> find_back_to_back(std::span<const RawMesh> meshes, const Table<Material>& materials) {
    const auto may_differ = [&](const RawMesh& front, const RawMesh& back) {
        return front.material != back.material || !front.mesh.vertices.colors.empty() ||
               !materials[front.material].maps.empty();
    };
    std::vector<std::vector<bool>> flags(meshes.size());
    if (std::ranges::none_of(meshes, [&](const RawMesh& raw) { return may_differ(raw, meshes.front()); })) return flags;

    size_t triangles = 0;
    for (const RawMesh& raw : meshes) triangles += corner_count(raw.mesh) / 3;
    std::vector<SignedFace> faces;
    faces.reserve(triangles);
    for (uint32_t number = 0; number < meshes.size(); ++number) add_signed_faces(faces, meshes[number], number);
    keep_likely_pairs(faces);
    std::ranges::stable_sort(faces, {}, &SignedFace::signature);
    for (const SignedFace& face : faces) {
        const auto twin = std::ranges::lower_bound(faces, 0 - face.signature, {}, &SignedFace::signature);
        if (twin == faces.end() || twin->signature != 0 - face.signature ||
            !may_differ(meshes[face.mesh], meshes[twin->mesh]))
            continue;
        flags[face.mesh].resize(corner_count(meshes[face.mesh].mesh) / 3);
        std::fill_n(flags[face.mesh].begin() + face.first_triangle, face.triangles, true);
    }
    return flags;
}

} // namespace frameproof
