#include "renderer/bvh/world_mesh.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/scene/mesh.h"

#include <span>

namespace frameproof {
namespace {

/// The map whose coordinates give the tangents, if the material needs any.
const TextureUse* normal_map_of(const Material& material) {
    for (const Map map : {Map::normal, Map::clearcoat_normal, Map::anisotropy})
        if (const auto found = material.maps.find(map); found != material.maps.end()) return &found->second;
    static const TextureUse first_uv_set;
    return material.anisotropy > 0 ? &first_uv_set : nullptr;
}

/// One batch, with the attributes that its pose leaves alone taken from its mesh.
struct BatchSource {
    BatchSource(const DrawList& draws, const Batch& posed)
        : batch(posed), mesh(draws.scene().meshes[batch.part.mesh]),
          shape(batch.shape ? draws.shapes()[batch.shape] : mesh.vertices),
          normal_map(normal_map_of(draws.scene().materials[batch.part.material])),
          needs_face_tangents(normal_map && (mesh.vertices.tangents.empty() || mesh.vertices.normals.empty())) {}

    /// Faces with tangents of their own share no vertex.
    [[nodiscard]] size_t vertex_count() const {
        return needs_face_tangents ? corner_count(mesh) : mesh.vertices.positions.size();
    }

    const Batch& batch;
    const Mesh& mesh;
    const Vertices& shape;
    const TextureUse* normal_map;
    bool needs_face_tangents;
};

template <class T>
T attribute_at(const std::vector<T>& posed, const std::vector<T>& rest, size_t index, const T& absent) {
    return !posed.empty() ? posed[index] : !rest.empty() ? rest[index] : absent;
}

void write_vertices(WorldMesh& world, size_t first, const BatchSource& source, const glm::dmat4& matrix) {
    const Vertices& posed = source.shape;
    const Vertices& rest = source.mesh.vertices;
    const glm::dmat3 linear(matrix);
    const double handedness = source.batch.mirrored ? -1 : 1;
    const glm::dmat3 cofactors(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
    const auto unit = [](const glm::dvec3& vector) { return vector / std::max(length(vector), 1e-300); };
    for (size_t index = 0; index < source.vertex_count(); ++index) {
        const size_t from = source.needs_face_tangents ? vertex_of_corner(source.mesh, index) : index;
        const size_t to = first + index;
        world.positions[to] = matrix * glm::dvec4(posed.positions[from], 1);
        const glm::dvec3 normal = attribute_at(posed.normals, rest.normals, from, {});
        world.normals[to] = glm::dvec4(handedness * unit(cofactors * normal), 0);
        if (!world.tangents.empty()) {
            const glm::vec4 tangent = attribute_at(posed.tangents, rest.tangents, from, {});
            world.tangents[to] = glm::dvec4(unit(linear * glm::dvec3(tangent)), tangent.w * handedness);
        }
        if (!world.uvs.empty())
            world.uvs[to] = {attribute_at(posed.uvs[0], rest.uvs[0], from, {}),
                             attribute_at(posed.uvs[1], rest.uvs[1], from, {})};
        if (!world.colors.empty()) world.colors[to] = attribute_at(posed.colors, rest.colors, from, glm::vec4(1));
    }
}

/// The direction in which u grows, with the handedness that makes the bitangent point where v shrinks.
void write_face_tangent(WorldMesh& world, const glm::uvec4& triangle, const TextureUse& normal_map) {
    const glm::mat2 transform(normal_map.transform.matrix(0));
    const auto uv_edge = [&](int corner) {
        const glm::vec4 both = world.uvs[triangle[corner]] - world.uvs[triangle[0]];
        return transform * (normal_map.uv_set == 0 ? glm::vec2(both) : glm::vec2(both.z, both.w));
    };
    const auto edge = [&](int corner) { return world.positions[triangle[corner]] - world.positions[triangle[0]]; };
    const float orientation = uv_edge(1).x * uv_edge(2).y < uv_edge(2).x * uv_edge(1).y ? -1.0F : 1.0F;
    const glm::vec3 along_u = (edge(1) * uv_edge(2).y - edge(2) * uv_edge(1).y) * orientation;
    for (int corner = 0; corner < 3; ++corner) {
        const glm::vec3 normal(world.normals[triangle[corner]]);
        world.tangents[triangle[corner]] = {normalize_or(along_u - normal * dot(normal, along_u), {}), -orientation};
    }
}

void add_triangles(WorldMesh& world, size_t first, const BatchSource& source) {
    const auto vertex = [&](size_t corner) {
        return first + (source.needs_face_tangents ? corner : vertex_of_corner(source.mesh, corner));
    };
    const size_t swap = source.batch.mirrored ? 1 : 0;
    for (size_t corner = 0; corner < corner_count(source.mesh); corner += 3) {
        world.triangles.emplace_back(vertex(corner), vertex(corner + 1 + swap), vertex(corner + 2 - swap),
                                     source.batch.part.material.index);
        if (source.needs_face_tangents) write_face_tangent(world, world.triangles.back(), *source.normal_map);
    }
}

WorldMesh allocate_world(const Scene& scene, std::span<const BatchSource> sources) {
    uint64_t triangles = 0;
    uint64_t vertices = 0;
    for (const BatchSource& source : sources) {
        triangles += source.batch.count * (corner_count(source.mesh) / 3);
        vertices += source.batch.count * source.vertex_count();
    }
    if (triangles > limits::traced_triangles || vertices > 3 * limits::traced_triangles)
        throw InputError(to_utf8(scene.file),
                         format_text("with every instance counted, it has {} triangles and {} vertices; --renderer "
                                     "path, --ground and --occlusion take at most {} and {}",
                                     triangles, vertices, limits::traced_triangles, 3 * limits::traced_triangles));
    WorldMesh world;
    world.triangles.reserve(triangles);
    world.positions.resize(vertices);
    world.normals.resize(vertices);
    for (const BatchSource& source : sources) {
        if (source.normal_map) world.tangents.resize(vertices);
        if (source.normal_map || !scene.materials[source.batch.part.material].maps.empty()) world.uvs.resize(vertices);
        if (!source.mesh.vertices.colors.empty()) world.colors.resize(vertices);
    }
    return world;
}

} // namespace

bool is_traceable(const Scene& scene, const Part& part) {
    const Material& material = scene.materials[part.material];
    return scene.meshes[part.mesh].topology == Topology::triangles && !material.state.wireframe && !material.shaders &&
           material.state.write_mask != 0;
}

WorldMesh flatten(const DrawList& draws) {
    std::vector<BatchSource> sources;
    for (const Batch& batch : draws.batches())
        if (is_traceable(draws.scene(), batch.part)) sources.emplace_back(draws, batch);
    WorldMesh world = allocate_world(draws.scene(), sources);
    size_t first = 0;
    for (const BatchSource& source : sources) {
        for (const Instance& instance : std::span(draws.instances()).subspan(source.batch.first, source.batch.count)) {
            write_vertices(world, first, source, instance.matrix());
            add_triangles(world, first, source);
            first += source.vertex_count();
        }
    }
    return world;
}

} // namespace frameproof
