#include "renderer/load/models/gltf/declared_sizes.h"

#include "renderer/load/models/gltf/topology.h"

#include <algorithm>
#include <map>

namespace frameproof::gltf {
namespace {

class DeclaredSizes {
public:
    explicit DeclaredSizes(const Asset& asset) : asset_(asset) {}

    void add_node(const Field& node) {
        if (!node.find("mesh")) return;
        const Item mesh = asset_.item("meshes", node.at("mesh"));
        const auto [entry, is_new] = primitives_of_mesh_.try_emplace(mesh.index);
        if (is_new)
            for (const Field& primitive : items_of(mesh, "primitives")) entry->second += add_primitive(primitive);
        uint64_t copies = 1;
        if (const auto instancing = extension(node, "EXT_mesh_gpu_instancing")) {
            for (const auto& [name, reference] : instancing->at("attributes").members()) copies = count(reference);
            budget_.instances.spend(copies, *instancing);
        }
        drawn_.spend(copies * std::min(entry->second, limits::drawn_primitives + 1), node);
    }

    void add_animation(const Field& animation) {
        for (const Field& channel : items_of(animation, "channels")) {
            const Item sampler = item_of(animation.find("samplers"), "samplers", channel.at("sampler"));
            const Item output = asset_.item("accessors", sampler.at("output"));
            const std::string& type = output.at("type").text();
            const size_t width = type == "VEC4" ? 4 : type == "VEC3" ? 3 : 1;
            budget_.key_numbers.spend(count(sampler.at("input")) + count_of(output) * width, sampler);
        }
    }

private:
    [[nodiscard]] size_t count(const Field& accessor) const { return count_of(asset_.item("accessors", accessor)); }

    /// Returns its triangles, lines or points.
    uint64_t add_primitive(const Field& primitive) {
        const auto positions = primitive.at("attributes").find("POSITION");
        if (!positions) return 0;
        const auto indices = primitive.find("indices");
        const auto stated_mode = primitive.find("mode");
        const Mode mode = stated_mode ? static_cast<Mode>(stated_mode->integer(0, 6)) : Mode::triangles;
        const size_t corners = list_length(mode, count(indices.value_or(*positions)));
        if (indices || !is_list(mode)) budget_.indices.spend(corners, primitive);
        // Indices may use few of their vertices, so those are counted only when they are read.
        if (!indices)
            budget_.vertices.spend(count(*positions) * (1 + items_of(primitive, "targets").size()),
                                   primitive.at("attributes"));
        return corners / (static_cast<size_t>(topology_of(mode)) + 1);
    }

    const Asset& asset_;
    ModelBudget budget_;
    Quota drawn_{limits::drawn_primitives, "triangles, lines and points, each instance counted"};
    std::map<size_t, uint64_t> primitives_of_mesh_;
};

} // namespace

void refuse_declared_excess(const Asset& asset, std::span<const Item> shown) {
    DeclaredSizes sizes(asset);
    try {
        for (const Item& node : shown) sizes.add_node(node);
        for (const Field& animation : items_of(asset.root(), "animations")) sizes.add_animation(animation);
    } catch (const FinalInputError&) {
        throw;
    } catch (const InputError&) {
        return; // the reader of that part reports it, and each part has its own checks of the limits
    }
}

} // namespace frameproof::gltf
