#pragma once

#include "renderer/load/models/classic_materials.h"

#include <ufbx.h>

#include <algorithm>

/// Turns the scene that ufbx has parsed into ours.
namespace frameproof::fbx {

inline std::string_view text_of(const ufbx_string& text) {
    return {text.data, text.length};
}

inline glm::dvec3 vector_of(const ufbx_vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

inline glm::dmat4 matrix_of(const ufbx_matrix& matrix) {
    return glm::dmat4x3(vector_of(matrix.cols[0]), vector_of(matrix.cols[1]), vector_of(matrix.cols[2]),
                        vector_of(matrix.cols[3]));
}

/// The length of its longest axis.
inline double scale_of(const ufbx_matrix& matrix) {
    return std::max({glm::length(vector_of(matrix.cols[0])), glm::length(vector_of(matrix.cols[1])),
                     glm::length(vector_of(matrix.cols[2]))});
}

struct Conversion {
    /// The first of a node's weights that a blend channel drives.
    struct MorphedNode {
        Id<Node> node;
        size_t first_weight;
    };

    /// "FILE: 'NAME'".
    [[nodiscard]] std::string where(const ufbx_element& element) const;
    /// Throws InputError for a failure of ufbx.
    [[noreturn]] void fail(const ufbx_error& error) const;

    PlainModel& model;
    std::string file;
    ufbx_allocator_opts allocator;
    Quota samples{allocator.memory_limit / 64, "samples of animation curves, for a file of this size"};
    std::vector<Id<Node>> nodes; // for each of ufbx's
    double mesh_radius = 0;      // of the largest mesh at rest, in the file's world, if anything is animated
    // By the id of an element:
    std::multimap<uint32_t, Id<Node>> hidden_with;
    std::multimap<uint32_t, MorphedNode> morphed_by;
};

/// The names of a mesh's sets of texture coordinates. Our meshes keep the first and one other.
struct UvSets {
    UvSets(const ufbx_mesh& mesh, const ufbx_material_list& materials);
    /// The first, for a name that the mesh lacks.
    [[nodiscard]] size_t index_of(const ufbx_texture& texture) const;
    auto operator<=>(const UvSets&) const = default;

    std::vector<std::string_view> names;
    size_t second = 1;
};

class MaterialConverter {
public:
    explicit MaterialConverter(Conversion& conversion) : conversion_(conversion), classic_(conversion.model) {}

    Id<Material> add(const ufbx_material& source, const UvSets& sets);
    /// Decodes the images.
    void finish() { classic_.finish(); }

private:
    std::optional<TextureUse> texture(const ufbx_material& source, const ufbx_material_map& map, const UvSets& sets);
    Id<Image> image(const ufbx_texture& texture, const std::string& where);

    Conversion& conversion_;
    ClassicMaterials classic_;
    std::map<std::pair<const ufbx_material*, UvSets>, Id<Material>> added_;
    std::map<const void*, Id<Image>> embedded_;
};

/// The blend channels of a mesh, in the order of its morph targets. Each has one target for each of its shapes.
std::vector<const ufbx_blend_channel*> blend_channels(const ufbx_mesh& mesh);
/// The weight of each of a channel's shapes, when the channel has this weight.
std::vector<double> shape_weights(const ufbx_blend_channel& channel, double weight);

/// A mesh for each material and topology, with positions relative to `origin`. Joints are the clusters of its skin, and
/// after them one for the vertices that are in none.
std::vector<RawMesh> convert_mesh(Conversion& conversion, const ufbx_mesh& source,
                                  std::span<const Id<Material>> materials, size_t second_uv_set,
                                  const glm::dvec3& origin);
RawMesh convert_lines(Conversion& conversion, const ufbx_line_curve& source);
Animation convert_animation(Conversion& conversion, const ufbx_anim_stack& take);

} // namespace frameproof::fbx
