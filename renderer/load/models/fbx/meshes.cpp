#include "renderer/core/format.h"
#include "renderer/load/models/common/mesh_repair.h"
#include "renderer/load/models/fbx/conversion.h"
#include "renderer/load/models/polygon.h"

#include <algorithm>

namespace frameproof::fbx {
namespace {

/// FBX gives attributes for each corner of each face. This makes one vertex of the corners that agree.
class MeshBuilder {
public:
    MeshBuilder(Conversion& conversion, const ufbx_mesh& source, size_t second_uv_set, const glm::dvec3& origin)
        : model_(conversion.model),
          where_(conversion.where(source.instances.count > 0 ? source.instances[0]->element : source.element)),
          source_(source), origin_(origin), normals_(source.vertex_normal), uvs_{source.vertex_uv},
          newest_(source.num_vertices, none) {
        if (second_uv_set < source.uv_sets.count) uvs_[1] = source.uv_sets[second_uv_set].vertex_uv;
        if (!normals_.exists && source.face_smoothing.count + source.edge_smoothing.count > 0) smooth_normals();
    }

    std::vector<RawMesh> build(std::span<const Id<Material>> materials) {
        Triangulator triangulator([&](uint64_t steps) { model_.budget.triangulation.spend(steps, where_); });
        std::map<std::pair<Id<Material>, Topology>, RawMesh> lists;
        std::vector<uint32_t> corners;
        for (std::vector<uint32_t>* of_vertices : {&points_, &older_}) of_vertices->reserve(source_.num_vertices);
        whole_.vertices.positions.reserve(source_.num_vertices);
        if (normals_.exists) whole_.vertices.normals.reserve(source_.num_vertices);
        for (size_t number = 0; number < source_.faces.count; ++number) {
            if (number < source_.face_hole.count && source_.face_hole[number]) continue;
            read_face(source_.faces[number], corners); // ufbx has dropped the empty ones, and checked the indices
            const size_t slot = number < source_.face_material.count ? source_.face_material[number] : 0;
            const auto topology = static_cast<Topology>(std::min<size_t>(corners.size(), 3) - 1);
            RawMesh& list = lists[{slot < materials.size() ? materials[slot] : Id<Material>(), topology}];
            std::vector<uint32_t>& indices = list.mesh.indices;
            if (lists.size() == 1 && indices.empty()) indices.reserve(3 * source_.num_triangles);
            if (topology != Topology::triangles) {
                indices.insert(indices.end(), corners.begin(), corners.end());
                continue;
            }
            for (const uint32_t corner : triangulator.split(corners, whole_.vertices.positions))
                indices.push_back(corners[corner]);
            list.face_sizes.push_back(static_cast<uint32_t>(corners.size() - 2));
        }
        if (source_.skin_deformers.count > 0) add_influences(*source_.skin_deformers[0]);
        add_morph_targets();

        std::vector<RawMesh> meshes;
        for (auto& [key, list] : lists) {
            whole_.topology = key.second;
            if (lists.size() == 1) whole_.indices = std::move(list.mesh.indices); // it uses every vertex
            meshes.push_back({lists.size() == 1 ? std::move(whole_) : sub_mesh(whole_, std::move(list.mesh.indices)),
                              key.first, std::move(list.face_sizes)});
        }
        return meshes;
    }

private:
    static constexpr uint32_t none = UINT32_MAX;

    /// Old files have smoothing groups or hard edges in place of normals.
    void smooth_normals() {
        const size_t corners = source_.num_indices;
        std::vector<ufbx_topo_edge> edges(corners);
        ufbx_compute_topology(&source_, edges.data(), corners);
        smooth_indices_.resize(corners);
        smooth_values_.resize(
            ufbx_generate_normal_mapping(&source_, edges.data(), corners, smooth_indices_.data(), corners, false));
        ufbx_compute_normals(&source_, &source_.vertex_position, smooth_indices_.data(), corners, smooth_values_.data(),
                             smooth_values_.size());
        normals_ = {true, {smooth_values_.data(), smooth_values_.size()}, {smooth_indices_.data(), corners}};
    }

    /// An index that is out of range stands for "none", as on a face that Maya has not mapped.
    template <class Attribute>
    static auto value_at(const Attribute& attribute, size_t corner) {
        const uint32_t index = attribute.exists ? attribute.indices[corner] : none;
        return index < attribute.values.count ? attribute.values[index] : std::decay_t<decltype(attribute.values[0])>{};
    }

    void read_face(ufbx_face face, std::vector<uint32_t>& corners) {
        model_.budget.indices.spend(face.num_indices < 3 ? face.num_indices : 3 * uint64_t{face.num_indices - 2},
                                    where_);
        corners.clear();
        for (size_t at = 0; at < face.num_indices; ++at) corners.push_back(vertex_at(face.index_begin + at));
    }

    uint32_t vertex_at(size_t corner) {
        const uint32_t point = source_.vertex_indices[corner];
        const glm::vec3 normal = vector_of(value_at(normals_, corner));
        const ufbx_vec2 first = value_at(uvs_[0], corner);
        const ufbx_vec2 second = value_at(uvs_[1], corner);
        const std::array<glm::vec2, 2> uvs{{{first.x, 1 - first.y}, {second.x, 1 - second.y}}};
        const ufbx_vec4 srgb = value_at(source_.vertex_color, corner);
        const bool has_color = source_.vertex_color.exists;
        const bool is_painted = has_color && source_.vertex_color.indices[corner] != UFBX_NO_INDEX;
        const glm::vec4 color = is_painted ? vertex_color({srgb.x, srgb.y, srgb.z}) : glm::vec4(1);

        Vertices& made = whole_.vertices;
        const auto agrees = [&](uint32_t vertex) {
            const auto same = [&](const auto& values, const auto& value) {
                return values.empty() || values[vertex] == value;
            };
            return same(made.normals, normal) && same(made.uvs[0], uvs[0]) && same(made.uvs[1], uvs[1]) &&
                   same(made.colors, color);
        };
        constexpr int most_tries = 16; // the tip of a cone has a vertex for every face
        uint32_t vertex = newest_[point];
        for (int tries = 0; vertex != none && tries < most_tries; ++tries, vertex = older_[vertex])
            if (agrees(vertex)) return vertex;

        model_.budget.vertices.spend(1, where_);
        made.positions.emplace_back(vector_of(source_.vertices[point]) - origin_);
        if (normals_.exists) made.normals.push_back(normal);
        for (size_t set = 0; set < uvs.size(); ++set)
            if (uvs_[set].exists) made.uvs[set].push_back(uvs[set]);
        if (has_color) made.colors.push_back(color);
        older_.push_back(newest_[point]);
        points_.push_back(point);
        return newest_[point] = static_cast<uint32_t>(points_.size() - 1);
    }

    void add_influences(const ufbx_skin_deformer& skin) {
        if (skin.clusters.count >= UINT16_MAX)
            throw InputError(where_, format_text("the skin has {} bones", skin.clusters.count));
        const size_t sets = std::max<size_t>((skin.max_weights_per_vertex + 3) / 4, 1);
        model_.budget.vertices.spend(sets * points_.size(), where_);
        whole_.influences.assign(sets, std::vector<JointInfluences>(points_.size()));
        for (size_t vertex = 0; vertex < points_.size(); ++vertex) {
            const ufbx_skin_vertex bound = skin.vertices[points_[vertex]];
            whole_.influences[0][vertex] = {{skin.clusters.count, 0, 0, 0}, {1, 0, 0, 0}};
            size_t slot = 0;
            for (const ufbx_skin_weight& weight :
                 std::span(skin.weights.data + bound.weight_begin, bound.num_weights)) {
                if (!(weight.weight > 0)) continue;
                JointInfluences& four = whole_.influences.at(slot / 4)[vertex];
                four.joints[static_cast<int>(slot % 4)] = static_cast<uint16_t>(weight.cluster_index);
                four.weights[static_cast<int>(slot++ % 4)] = static_cast<float>(std::min(weight.weight, 1e6));
            }
        }
    }

    void add_morph_targets() {
        for (const ufbx_blend_channel* channel : blend_channels(source_)) {
            for (const ufbx_blend_keyframe& key : channel->keyframes) {
                const ufbx_blend_shape& shape = *key.shape;
                model_.budget.vertices.spend(std::max(points_.size(), source_.num_vertices), where_);
                Vertices& target = whole_.morph_targets.emplace_back();
                target.positions = displacements(shape, shape.position_offsets);
                if (normals_.exists && shape.normal_offsets.count > 0)
                    target.normals = displacements(shape, shape.normal_offsets);
            }
        }
    }

    std::vector<glm::vec3> displacements(const ufbx_blend_shape& shape, const ufbx_vec3_list& offsets) {
        std::vector<glm::vec3> of_points(source_.num_vertices, glm::vec3(0));
        for (size_t at = 0; at < std::min(shape.num_offsets, offsets.count); ++at)
            if (const uint32_t point = shape.offset_vertices[at]; point < of_points.size())
                of_points[point] +=
                    vector_of(offsets[at]) * (at < shape.offset_weights.count ? shape.offset_weights[at] : 1);
        if (zero_non_finite(of_points))
            model_.options.tolerate(where_, "a blend shape is not finite", "leaves those vertices in place");
        std::vector<glm::vec3> of_vertices;
        of_vertices.reserve(points_.size());
        for (const uint32_t point : points_) of_vertices.push_back(of_points[point]);
        return of_vertices;
    }

    PlainModel& model_;
    std::string where_;
    const ufbx_mesh& source_;
    glm::dvec3 origin_;
    ufbx_vertex_vec3 normals_;
    std::array<ufbx_vertex_vec2, 2> uvs_;
    std::vector<uint32_t> smooth_indices_;
    std::vector<ufbx_vec3> smooth_values_;

    Mesh whole_;
    std::vector<uint32_t> points_; // FBX's control point, for each vertex
    std::vector<uint32_t> newest_; // each point's vertices are a list, through older_
    std::vector<uint32_t> older_;
};

} // namespace

std::vector<const ufbx_blend_channel*> blend_channels(const ufbx_mesh& mesh) {
    std::vector<const ufbx_blend_channel*> channels;
    for (const ufbx_blend_deformer* deformer : mesh.blend_deformers)
        for (const ufbx_blend_channel* channel : deformer->channels)
            if (channel->keyframes.count > 0) channels.push_back(channel);
    return channels;
}

// Each shape is whole at its own weight, and none shows at 0. Between and beyond those, the two nearest are mixed.
std::vector<double> shape_weights(const ufbx_blend_channel& channel, double weight) {
    std::vector<double> stops;
    for (const ufbx_blend_keyframe& key : channel.keyframes) stops.push_back(key.target_weight);
    const auto rest = std::ranges::find_if(stops, [](double stop) { return stop >= 0; }) - stops.begin();
    stops.insert(stops.begin() + rest, 0);
    size_t upper = 1;
    while (upper + 1 < stops.size() && stops[upper] <= weight) ++upper;

    std::vector<double> weights(stops.size());
    const double share = (weight - stops[upper - 1]) / (stops[upper] - stops[upper - 1]);
    if (std::isfinite(static_cast<float>(share))) {
        weights[upper - 1] = 1 - share;
        weights[upper] = share;
    }
    weights.erase(weights.begin() + rest);
    return weights;
}

std::vector<RawMesh> convert_mesh(Conversion& conversion, const ufbx_mesh& source,
                                  std::span<const Id<Material>> materials, size_t second_uv_set,
                                  const glm::dvec3& origin) {
    return MeshBuilder(conversion, source, second_uv_set, origin).build(materials);
}

RawMesh convert_lines(Conversion& conversion, const ufbx_line_curve& source) {
    conversion.model.budget.vertices.spend(2 * source.point_indices.count, conversion.file);
    Mesh mesh{Topology::lines};
    for (const ufbx_line_segment& segment : source.segments) {
        const std::span points(source.point_indices.data + segment.index_begin, segment.num_indices);
        for (size_t at = 1; at < points.size(); ++at) {
            if (std::max(points[at - 1], points[at]) >= source.control_points.count)
                throw InputError(conversion.where(source.element), "an index of the line is out of range");
            for (const uint32_t point : {points[at - 1], points[at]})
                mesh.vertices.positions.emplace_back(vector_of(source.control_points[point]));
        }
    }
    return {std::move(mesh)};
}

} // namespace frameproof::fbx
