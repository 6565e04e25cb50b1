#include "renderer/load/models/gltf/primitive.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/load/models/common/mesh_repair.h"
#include "renderer/load/models/gltf/compression.h"
#include "renderer/scene/mesh.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace frameproof::gltf {
namespace {

class PrimitiveReader {
public:
    PrimitiveReader(Asset& asset, const Field& primitive, const VertexNeeds& needs)
        : asset_(asset), primitive_(primitive), attributes_(primitive.at("attributes")), needs_(needs) {
        if (const auto compression = extension(primitive, "KHR_draco_mesh_compression"))
            draco_ = decode_draco(asset, *compression);
        vertex_count_ = accessor(attributes_, "POSITION", {3}).count();
    }

    Mesh read() {
        Mesh mesh;
        if (!read_topology(mesh)) return {};
        mesh.vertices = read_vertices(attributes_);
        while (attributes_.find(format_text("JOINTS_{}", mesh.influences.size())))
            mesh.influences.push_back(read_influences(mesh.influences.size()));
        normalize_weights(mesh);
        for (const Field& target : items_of(primitive_, "targets")) mesh.morph_targets.push_back(read_vertices(target));

        drop_non_finite_positions(mesh, where(), asset_.options());
        repair_normals(mesh, where());
        // The specification has tangents ignored when there are no normals.
        if (mesh.vertices.normals.empty()) mesh.vertices.tangents.clear();
        for (Vertices& target : mesh.morph_targets) drop_unmatched(target, mesh.vertices);
        if (needs_.tangent_uv_set && mesh.vertices.tangents.empty()) generate_tangents(mesh, *needs_.tangent_uv_set);
        return mesh;
    }

private:
    /// Unlike Field::where, it does not search the document.
    [[nodiscard]] std::string where() const {
        return format_text("{}:{}:{}", to_utf8(asset_.path()), primitive_.json().place.line,
                           primitive_.json().place.column);
    }
    [[nodiscard]] bool is_base(const Field& owner) const { return &owner.json() == &attributes_.json(); }

    Accessor accessor(const Field& owner, std::string_view name, std::initializer_list<size_t> widths) {
        const auto decoded = is_base(owner) ? draco_.attributes.find(name) : draco_.attributes.end();
        Accessor found(asset_, owner.at(name), widths, decoded == draco_.attributes.end() ? nullptr : &decoded->second);
        if (vertex_count_ != 0 && found.count() != vertex_count_)
            owner.at(name).fail(format_text("its accessor has {} elements, but the primitive has {} positions",
                                            found.count(), vertex_count_));
        return found;
    }

    /// Whether there is anything to draw.
    bool read_topology(Mesh& mesh) {
        Mode mode = mode_of(primitive_);
        const auto reference = primitive_.find("indices");
        if (!draco_.indices.empty()) {
            mode = Mode::triangles;
            mesh.indices = std::move(draco_.indices);
        } else if (reference) {
            const Accessor indices(asset_, *reference, {1});
            asset_.budget.indices.spend(list_length(mode, indices.count()), indices);
            mesh.indices = indices.read_indices();
        } else if (!is_list(mode)) {
            asset_.budget.indices.spend(list_length(mode, vertex_count_), primitive_);
            mesh.indices.resize(vertex_count_);
            std::iota(mesh.indices.begin(), mesh.indices.end(), 0U);
        }

        mesh.topology = topology_ = topology_of(mode);
        const size_t corners = mesh.indices.empty() ? vertex_count_ : mesh.indices.size();
        if (list_length(mode, corners) == 0) return false;
        if (is_list(mode) && list_length(mode, corners) != corners)
            primitive_.fail(
                format_text("{} vertices do not make whole {}", corners, mode == Mode::lines ? "lines" : "triangles"));
        if (mesh.indices.empty()) return true;

        const uint32_t most = std::ranges::max(mesh.indices);
        if (most >= vertex_count_)
            reference.value_or(primitive_)
                .fail(format_text("index {} is out of range: the primitive has {} vertices", most, vertex_count_));
        selection_ = compact_indices(mesh.indices);
        if (selection_.size() == vertex_count_) selection_.clear();
        if (!is_list(mode)) mesh.indices = to_list(mode, mesh.indices);
        return true;
    }

    void spend_vertices(const Field& place) {
        asset_.budget.vertices.spend(selection_.empty() ? vertex_count_ : selection_.size(), place);
    }

    /// The primitive's own attributes, or a morph target's.
    Vertices read_vertices(const Field& owner) {
        spend_vertices(owner);
        const bool base = is_base(owner);
        Vertices vertices;
        const auto read = [&]<class T>(std::vector<T>& values, std::string_view name,
                                       std::initializer_list<size_t> widths, bool needs_finite, const T& fill = T(0)) {
            const NonFinite non_finite = needs_finite ? NonFinite::refuse : NonFinite::keep;
            if (owner.find(name)) values = accessor(owner, name, widths).read<T>(selection_, fill, non_finite);
        };
        // What has no finite value and is not refused here is dropped, or made anew from the faces.
        read(vertices.positions, "POSITION", {3},
             !base || (topology_ != Topology::points && !asset_.options().lenient));
        read(vertices.normals, "NORMAL", {3}, false);
        if (!base) zero_non_finite(vertices.normals);
        read(vertices.tangents, "TANGENT", {base ? size_t{4} : size_t{3}}, false);
        if (zero_non_finite(vertices.tangents) && base) {
            vertices.tangents.clear();
            if (needs_.tangent_uv_set)
                warn(DiagnosticKind::fallback, where(), "some tangents are not finite; computing them all anew");
        }
        for (size_t set = 0; set < vertices.uvs.size(); ++set) {
            const std::string name = format_text("TEXCOORD_{}", needs_.texcoords[set]);
            read(vertices.uvs[set], name, {2}, false);
            if (zero_non_finite(vertices.uvs[set]) && needs_.samples_uv_set.at(set))
                asset_.options().tolerate(owner.at(name).where(), "a texture coordinate is not finite",
                                          "takes it for 0");
        }
        read(vertices.colors, "COLOR_0", {3, 4}, true, glm::vec4(base ? 1 : 0));
        return vertices;
    }

    std::vector<JointInfluences> read_influences(size_t set) {
        if (set > 0) spend_vertices(attributes_);
        const Accessor joint_accessor = accessor(attributes_, format_text("JOINTS_{}", set), {4});
        const Accessor weight_accessor = accessor(attributes_, format_text("WEIGHTS_{}", set), {4});
        const auto joints = joint_accessor.read<glm::vec4>(selection_);
        const auto weights = weight_accessor.read<glm::vec4>(selection_);
        std::vector<JointInfluences> influences(joints.size());
        for (size_t vertex = 0; vertex < joints.size(); ++vertex) {
            for (int i = 0; i < 4; ++i) {
                const float joint = joints[vertex][i];
                if (weights[vertex][i] <= 0) continue; // exporters leave anything in the joint of an unused slot
                if (joint < 0 || joint > UINT16_MAX || joint != std::trunc(joint))
                    joint_accessor.fail(format_text("{} is not the index of a joint", joint));
                influences[vertex].joints[i] = static_cast<uint16_t>(joint);
                influences[vertex].weights[i] = weights[vertex][i];
            }
        }
        return influences;
    }

    /// Quantised weights seldom add up to one, and the error would pull vertices towards the origin.
    static void normalize_weights(Mesh& mesh) {
        if (mesh.influences.empty()) return;
        for (size_t vertex = 0; vertex < mesh.vertices.positions.size(); ++vertex) {
            double sum = 0;
            for (const auto& set : mesh.influences) sum += glm::dot(glm::dvec4(set[vertex].weights), glm::dvec4(1));
            if (sum == 0) sum = mesh.influences[0][vertex].weights.x = 1;
            for (auto& set : mesh.influences) set[vertex].weights = glm::dvec4(set[vertex].weights) / sum;
        }
    }

    /// A displacement of an attribute that the mesh lacks has nothing to move.
    static void drop_unmatched(Vertices& target, const Vertices& base) {
        if (base.normals.empty()) target.normals.clear();
        if (base.tangents.empty()) target.tangents.clear();
        if (base.colors.empty()) target.colors.clear();
        for (size_t set = 0; set < base.uvs.size(); ++set)
            if (base.uvs[set].empty()) target.uvs[set].clear();
    }

    Asset& asset_;
    Field primitive_;
    Field attributes_;
    VertexNeeds needs_;
    DracoGeometry draco_;
    Topology topology_ = Topology::triangles;
    size_t vertex_count_ = 0;
    std::vector<uint32_t> selection_; // the vertices that are used, when not all are
};

} // namespace

Mode mode_of(const Field& primitive) {
    const auto mode = primitive.find("mode");
    return mode ? static_cast<Mode>(mode->integer(0, 6)) : Mode::triangles;
}

Topology topology_of(Mode mode) {
    if (mode == Mode::points) return Topology::points;
    return mode < Mode::triangles ? Topology::lines : Topology::triangles;
}

bool is_list(Mode mode) {
    return mode == Mode::points || mode == Mode::lines || mode == Mode::triangles;
}

size_t list_length(Mode mode, size_t count) {
    switch (mode) {
    case Mode::points: return count;
    case Mode::lines: return count - count % 2;
    case Mode::line_loop: return count < 2 ? 0 : 2 * count;
    case Mode::line_strip: return count < 2 ? 0 : 2 * (count - 1);
    case Mode::triangles: return count - count % 3;
    default: return count < 3 ? 0 : 3 * (count - 2);
    }
}

std::vector<uint32_t> to_list(Mode mode, std::span<const uint32_t> indices) {
    const size_t length = list_length(mode, indices.size());
    std::vector<uint32_t> list;
    list.reserve(length);
    for (size_t i = 0; list.size() < length; ++i) {
        if (mode == Mode::triangle_strip)
            list.insert(list.end(), {indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]});
        else if (mode == Mode::triangle_fan)
            list.insert(list.end(), {indices[i + 1], indices[i + 2], indices[0]});
        else
            list.insert(list.end(), {indices[i], indices[(i + 1) % indices.size()]});
    }
    return list;
}

Mesh read_primitive(Asset& asset, const Field& primitive, const VertexNeeds& needs) {
    return PrimitiveReader(asset, primitive, needs).read();
}

} // namespace frameproof::gltf
