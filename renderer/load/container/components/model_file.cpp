#include "renderer/load/container/components/placement.h"
#include "renderer/load/models/model.h"
#include "renderer/scene/mesh.h"
#include "renderer/scene/scene.h"

namespace frameproof {

using namespace values;

namespace {

/// Makes an id of a table refer to the same item after the table has been appended to one of `offset` items.
template <class T>
void shift(Id<T>& id, uint32_t offset) {
    if (id) id.index += offset;
}

/// Returns the offset of the moved items.
template <class T>
uint32_t move_items(Table<T>& from, Table<T>& to) {
    const uint32_t offset = to.size();
    for (T& item : from) to.add(std::move(item));
    from = {};
    return offset;
}

Cost cost_of_assets(const Scene& model) {
    Cost cost{.components = static_cast<double>(model.materials.size()) + model.meshes.size() + model.nodes.size()};
    for (const Image& image : model.images) cost.pixels += static_cast<double>(image.size.area());
    for (const Mesh& mesh : model.meshes) {
        cost.vertices += static_cast<double>(mesh.vertices.positions.size() * (1 + mesh.morph_targets.size()));
        cost.indices += static_cast<double>(mesh.indices.size());
    }
    for (const Instances& instances : model.instances) cost.instances += static_cast<double>(instances.size());
    return cost;
}

Cost cost_of_placing(const Scene& model) {
    Cost cost;
    for (const Node& node : model.nodes) {
        const size_t copies = node.instances ? model.instances[node.instances].size() : 1;
        cost.nodes += static_cast<double>(std::max<size_t>(1, node.parts.size()));
        cost.instances += static_cast<double>(copies * node.parts.size());
        for (const Part& part : node.parts)
            cost.primitives += static_cast<double>(copies * primitive_count(model.meshes[part.mesh]));
        cost.lights += node.light ? 1 : 0;
    }
    for (const Skin& skin : model.skins) cost.key_numbers += 16 * static_cast<double>(skin.joints.size());
    for (const Animation& motion : model.motions)
        for (const Channel& channel : motion.channels) cost.key_numbers += static_cast<double>(channel.values.size());
    return cost;
}

/// Moves what every placing of a model shares into the scene.
void move_assets(Scene& model, Scene& scene) {
    const uint32_t images = move_items(model.images, scene.images);
    for (auto& [id, source] : std::exchange(model.image_sources, {})) scene.image_sources[{id.index + images}] = source;
    for (Texture& texture : model.textures) shift(texture.image, images);
    const uint32_t textures = move_items(model.textures, scene.textures);
    for (Material& material : model.materials)
        for (auto& [map, use] : material.maps) shift(use.texture, textures);
    const uint32_t materials = move_items(model.materials, scene.materials);
    for (Animation& motion : model.motions)
        for (Channel& channel : motion.channels) shift(channel.material, materials);
    const uint32_t meshes = move_items(model.meshes, scene.meshes);
    const uint32_t instances = move_items(model.instances, scene.instances);
    for (Node& node : model.nodes) {
        shift(node.instances, instances);
        for (Part& part : node.parts) {
            shift(part.mesh, meshes);
            shift(part.material, materials);
        }
    }
}

/// Copies the nodes of a model, and all that refers to them, into the scene.
void place_model(const Scene& model, Scene& scene, Id<Node> root) {
    const uint32_t nodes = scene.nodes.size();
    for (Node node : model.nodes) {
        shift(node.parent, nodes);
        if (!node.parent) node.parent = root;
        shift(node.skin, scene.skins.size());
        if (node.light) node.light = scene.lights.add(model.lights[node.light]);
        scene.nodes.add(std::move(node));
    }
    for (Skin skin : model.skins) {
        for (Id<Node>& joint : skin.joints) shift(joint, nodes);
        scene.skins.add(std::move(skin));
    }
    for (Camera camera : model.cameras) {
        shift(camera.node, nodes);
        scene.cameras.add(std::move(camera));
    }
    for (Animation motion : model.motions) {
        for (Channel& channel : motion.channels) shift(channel.node, nodes);
        scene.motions.push_back(std::move(motion));
    }
}

/// Makes one of a model's animations its motion, and drops the rest.
void keep_animation(Scene& model, const std::optional<std::string>& name, const Field& source) {
    const Table<Animation> animations = std::exchange(model.animations, {});
    if (name == "none" || (!name && animations.empty())) return;
    blame(source, [&] {
        model.motions.push_back(name ? choose_named(model, animations, "animation", *name) : animations[{0}]);
    });
}

} // namespace

Recipe model_recipe(Properties& in) {
    const FileName file = in.required("file", File{}, "Relative to the scene file");
    const auto scene = in.optional("scene", Text{}, "A scene of a glTF file, by name or index");
    const auto variant = in.optional("variant", Text{}, "A material variant, by name or index");
    const auto animation = in.optional(
        "animation", Text{}, "The one that plays with time, by name or index, or `none`; by default the first");
    const auto material =
        in.optional("material", in.reference(Family::material), "Replaces every material of the model");
    return
        [=, placement = read_placement(in), animation_source = in.source("animation")](Assembly& assembly) -> Product {
            if (!is_model_file(file.path)) file.source.fail("expected a model: " + model_extensions());
            ModelOptions options = ModelOptions::from(assembly.settings);
            options.scene = scene;
            options.variant = variant;
            options.scene_pixels = static_cast<uint64_t>(assembly.spent().pixels);
            options.decoded_pixels = 0; // until the whole scene is known to be within the limits
            const auto model = std::make_shared<Scene>();
            blame(file.source, [&] { *model = load_model(file.path, assembly.files(), options); });
            model->file = file.path;
            keep_animation(*model, animation, animation_source);
            assembly.charge(cost_of_assets(*model), file.source);

            auto prefab = placement.prefab();
            prefab->cost.add(cost_of_placing(*model));
            for (const auto& undecoded : model->image_sources)
                assembly.decode_later(file.source, {undecoded.first.index + assembly.scene.images.size()});
            move_assets(*model, assembly.scene);
            prefab->actions.emplace_back(
                [model](Assembly& placing, Id<Node> node) { place_model(*model, placing.scene, node); });
            replace_materials(*prefab, assembly, material);
            return prefab;
        };
}

} // namespace frameproof
