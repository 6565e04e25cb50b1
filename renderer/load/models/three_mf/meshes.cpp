#include "renderer/load/models/three_mf/meshes.h"

#include "renderer/core/format.h"
#include "renderer/core/values.h"
#include "renderer/load/models/common/mesh_repair.h"

#include <algorithm>
#include <utility>

namespace frameproof::three_mf {
namespace {

const PropertyGroup& group_of(const ModelPart& part, const Property& property) {
    const auto found = part.groups.find(property.group);
    if (found == part.groups.end()) throw InputError(format_text("there is no property group {}", property.group));
    const bool is_material = found->second.kind == PropertyGroup::Kind::materials; // only its first corner counts
    if (const uint32_t most = is_material ? property.entries[0] : std::ranges::max(property.entries);
        most >= found->second.size)
        throw InputError(format_text("index {} is out of range: property group {} has {} entries", most, property.group,
                                     found->second.size));
    return found->second;
}

Property property_in_layer(const PropertyGroup& group, const Property& property, size_t layer) {
    Property inner{group.layers[layer].group};
    for (size_t corner = 0; corner < 3; ++corner)
        inner.entries[corner] = group.layer_entries[property.entries[corner] * group.layers.size() + layer];
    return inner;
}

/// Null if it has none. They only refine a colour, so a missing one is no fault.
const Material* display_of(const ModelPart& part, const Property& property) {
    const PropertyGroup& group = group_of(part, property);
    const uint32_t entry = property.entries[0];
    const auto found = part.displays.find(group.displays.empty() ? absent : group.displays[entry]);
    if (found == part.displays.end() || found->second.empty()) return nullptr;
    return &found->second[entry < found->second.size() ? entry : 0];
}

} // namespace

/// The triangles of an object by their material. Their colours and coordinates are those of each corner.
struct MeshConverter::Sorted {
    struct Layered {
        std::vector<uint32_t> indices;
        std::vector<Property> properties;
    };

    std::map<Id<Material>, Mesh> plain;
    std::map<const Material*, Layered> layered; // with textures, by their display properties
};

std::vector<RawMesh> MeshConverter::convert(const ModelPart& part, Object& object) {
    const std::string where = where_in(part.where, object.place);
    const std::vector<uint32_t> indices = std::move(object.indices);
    const std::vector<Property> properties = std::move(object.properties);
    Sorted sorted;
    for (size_t triangle = 0; triangle < indices.size() / 3; ++triangle) {
        const auto corners = std::span(indices).subspan(3 * triangle, 3);
        if (corners[0] == absent) continue;
        const Property& property = triangle < properties.size() ? properties[triangle] : object.property;
        const auto sort = [&] { blame(where, [&] { sort_triangle(part, property, corners, sorted); }); };
        if (!model_.options.attempt("draws the triangle plain", sort)) sort_triangle(part, {}, corners, sorted);
    }

    if (!sorted.layered.empty()) model_.images.decode_all();
    for (auto& [display, layered] : sorted.layered) {
        const std::vector<Property>& own = layered.properties;
        Atlas atlas = bake_atlas(
            own.size(), [&](size_t at) { return layers_of(part, own[at]); }, model_);
        Texture baked{model_.scene.images.add(std::move(atlas.image))};
        baked.sampler.wrap_u = baked.sampler.wrap_v = Wrap::clamp;
        Mesh& mesh = sorted.plain[material({.display = display, .texture = model_.scene.textures.add(baked)})];
        mesh.indices = std::move(layered.indices);
        mesh.vertices.uvs[0] = std::move(atlas.uvs);
    }

    const Mesh whole{.vertices = {std::move(object.positions)}};
    std::vector<RawMesh> meshes;
    for (auto& [id, mesh] : sorted.plain) {
        if (mesh.vertices.colors.empty() && mesh.vertices.uvs[0].empty()) {
            mesh = sub_mesh(whole, std::move(mesh.indices));
        } else {
            model_.budget.vertices.spend(mesh.indices.size(), where);
            mesh.vertices.positions.reserve(mesh.indices.size());
            for (const uint32_t index : std::exchange(mesh.indices, {}))
                mesh.vertices.positions.push_back(whole.vertices.positions[index]);
        }
        meshes.push_back({std::move(mesh), id});
    }
    return meshes;
}

void MeshConverter::sort_triangle(const ModelPart& part, const Property& property, std::span<const uint32_t> corners,
                                  Sorted& sorted) {
    using enum PropertyGroup::Kind;
    const auto add = [&](Id<Material> id) -> Vertices& {
        Mesh& mesh = sorted.plain[id];
        mesh.indices.insert(mesh.indices.end(), corners.begin(), corners.end());
        return mesh.vertices;
    };
    if (property.group == absent) {
        add({});
        return;
    }
    const PropertyGroup& group = group_of(part, property);
    const auto& entries = property.entries;
    constexpr size_t largest_palette = 64; // each material is a draw call
    const bool is_palette = group.size <= largest_palette && entries[0] == entries[1] && entries[0] == entries[2];
    if (group.kind == materials || (group.kind == colors && is_palette)) {
        // Only a material can be seen through, and nobody means an invisible one.
        const glm::vec4& color = group.colors[entries[0]];
        const float opacity = group.kind == materials && color.a > 0 ? color.a : 1;
        add(material({display_of(part, property), {color.r, color.g, color.b, opacity}}));
    } else if (group.kind == colors) {
        Vertices& vertices = add(material({.display = display_of(part, property), .has_vertex_colors = true}));
        for (const uint32_t entry : entries) vertices.colors.emplace_back(glm::vec3(group.colors[entry]), 1);
    } else if (group.kind == coordinates) {
        Vertices& vertices = add(material({.texture = texture(part, group.texture)}));
        for (const uint32_t entry : entries) vertices.uvs[0].push_back(group.uvs[entry]);
    } else {
        const Layers stack = layers_of(part, property);
        const Material* display = display_of(part, property_in_layer(group, property, 0));
        if (std::ranges::any_of(stack, [](const Layer& layer) { return layer.texture.has_value(); })) {
            Sorted::Layered& layered = sorted.layered[display];
            layered.indices.insert(layered.indices.end(), corners.begin(), corners.end());
            layered.properties.push_back(property);
            return;
        }
        Vertices& vertices = add(material({.display = display, .has_vertex_colors = true}));
        for (int corner = 0; corner < 3; ++corner)
            vertices.colors.emplace_back(blend_layers(stack, glm::mat3(1)[corner], model_.scene), 1);
    }
}

Layers MeshConverter::layers_of(const ModelPart& part, const Property& property) {
    using enum PropertyGroup::Kind;
    const PropertyGroup& group = group_of(part, property);
    Layers stack;
    for (const PropertyGroup::Layer& stated : group.layers) {
        const Property inner = property_in_layer(group, property, stack.size());
        const PropertyGroup& source = group_of(part, inner);
        if (source.kind == layers) throw InputError("a layer of <multiproperties> has layers itself");
        Layer& layer = stack.emplace_back(Layer{source.kind == materials, stated.multiplies});
        for (size_t corner = 0; corner < 3; ++corner) {
            if (source.kind == coordinates)
                layer.uvs[corner] = source.uvs[inner.entries[corner]];
            else
                layer.colors[corner] = source.colors[inner.entries[layer.is_material ? 0 : corner]];
        }
        if (source.kind != coordinates) continue;
        layer.texture = model_.scene.textures[texture(part, source.texture)];
        layer.texture->sampler = part.textures.at(source.texture).sampler; // with its border
    }
    return stack;
}

Id<Texture> MeshConverter::texture(const ModelPart& part, ResourceId id) {
    const auto found = part.textures.find(id);
    if (found == part.textures.end()) throw InputError(format_text("there is no texture {}", id));
    const TextureFile& file = found->second;
    Id<Texture>& made = textures_[&file];
    if (made) return made;
    Id<Image>& image = images_[ZipArchive::key_of(file.part)];
    if (!image)
        image = model_.images.add([&] {
            return ImageQueue::Source{archive_.read(file.part), archive_.where(file.part)};
        });
    Texture added{.image = image, .sampler = file.sampler};
    for (Wrap* wrap : {&added.sampler.wrap_u, &added.sampler.wrap_v})
        if (*wrap == Wrap::border) *wrap = Wrap::clamp;
    made = model_.scene.textures.add(added);
    return made;
}

Id<Material> MeshConverter::material(const Look& look) {
    Id<Material>& id = materials_[look];
    if (id) return id;
    model_.budget.nodes.spend(1, to_utf8(model_.path));
    Material made = look.display ? *look.display : plain_material();
    made.base_color = {look.color[0], look.color[1], look.color[2], look.color[3]};
    if (look.texture) made.maps[Map::base_color] = {look.texture};
    if (made.base_color.a < 1) {
        made.state.blend.emplace();
        made.state.depth_write = false;
    }
    return id = model_.scene.materials.add(std::move(made));
}

} // namespace frameproof::three_mf
