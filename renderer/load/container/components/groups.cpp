#include "renderer/load/container/components/layout.h"
#include "renderer/load/container/components/placement.h"

#include <cmath>

namespace frameproof {

using namespace values;

namespace {

/// What `instances` and `copies` have in common.
struct Repetition {
    explicit Repetition(Properties& in)
        : of(in.required("of", in.reference(Family::object), "The object to repeat")), placement(read_placement(in)),
          layout(std::make_shared<const Layout>(read_layout(in))), ground_source(in.source("ground")) {}

    /// Gives the transforms when it is called, by which time the scene is known to be within its limits.
    [[nodiscard]] std::function<std::vector<glm::dmat4>()> transforms(Assembly& assembly) const {
        const SharedPrefab floor = layout->ground ? assembly.object(*layout->ground) : nullptr;
        if (floor && !floor->height_at) ground_source.fail("expected hills that are enabled and not tilted");
        return [floor, arrangement = layout] { return arrangement->transforms(floor.get()); };
    }

    Ref of;
    Placement placement;
    std::shared_ptr<const Layout> layout;
    Field ground_source;
};

/// Moves the parts of the nodes below `root` to new nodes, which draw them once for each transform.
void make_instanced(Scene& scene, Id<Node> root, const std::vector<glm::dmat4>& transforms) {
    std::vector<glm::dmat4> within_root{glm::dmat4(1)};
    const uint32_t end = scene.nodes.size();
    for (Id<Node> id{root.index + 1}; id.index < end; ++id.index) {
        Node& node = scene.nodes[id];
        within_root.push_back(within_root[node.parent.index - root.index] *
                              node.matrix.value_or(node.transform.matrix()));
        Node drawn{.parent = root, .parts = std::exchange(node.parts, {}), .weights = node.weights};
        if (drawn.parts.empty() || transforms.empty()) continue;

        Instances inner{glm::mat4(1)};
        if (node.instances) inner = scene.instances[std::exchange(node.instances, {})];
        Instances all;
        all.reserve(transforms.size() * inner.size());
        for (const glm::dmat4& transform : transforms)
            for (const glm::mat4& instance : inner) all.push_back(glm::mat4(transform * within_root.back()) * instance);
        drawn.instances = scene.instances.add(std::move(all));
        scene.nodes.add(std::move(drawn));
    }
}

/// How many things a scene has that instancing cannot repeat.
size_t unrepeatable_count(const Scene& scene) {
    return scene.motions.size() + scene.skins.size() + scene.lights.size() + scene.passes.size();
}

/// Variants of materials, in hues that are evenly spaced round the colour wheel.
class Tints {
public:
    Tints(int count, const Field& source) : count_(count), source_(source) {}

    void apply(Assembly& assembly, Id<Node> first, size_t copy) {
        if (count_ == 0) return;
        for (Node& node : nodes_from(assembly.scene, first))
            for (Part& part : node.parts)
                part.material = variant(assembly, part.material, static_cast<int>(copy % count_));
    }

private:
    Id<Material> variant(Assembly& assembly, Id<Material> original, int hue) {
        Id<Material>& id = variants_[{original, hue}];
        if (id) return id;
        if (assembly.scene.materials[original].shaders) source_.fail("a custom material has no colour to tint");
        assembly.charge({.components = 1}, source_);
        Material material = assembly.scene.materials[original];
        const glm::dvec3 angles = glm::radians(360.0 * hue / count_ - glm::dvec3(0, 120, 240));
        const glm::vec3 tint(0.6 + 0.4 * glm::cos(angles));
        material.base_color *= glm::vec4(tint * tint, 1);
        return id = assembly.scene.materials.add(std::move(material));
    }

    int count_;
    Field source_;
    std::map<std::pair<Id<Material>, int>, Id<Material>> variants_;
};

} // namespace

Recipe group_recipe(Properties& in) {
    const auto children = in.required("children", ListOf(in.reference(Family::object)), "What it holds");
    const auto material = in.optional("material", in.reference(Family::material), "Replaces every material within it");
    return [=, placement = read_placement(in)](Assembly& assembly) -> Product {
        auto prefab = placement.prefab();
        for (const Ref child : children) prefab->add_child(assembly.object(child));
        replace_materials(*prefab, assembly, material);
        return prefab;
    };
}

Recipe instances_recipe(Properties& in) {
    const Repetition repetition(in);
    return [=, source = in.source("of")](Assembly& assembly) -> Product {
        const SharedPrefab original = assembly.object(repetition.of);
        auto prefab = repetition.placement.prefab();
        prefab->cost.nodes += 2 * original->cost.nodes;
        prefab->cost.instances = std::max(1.0, original->cost.instances) * repetition.layout->most();
        prefab->cost.primitives = original->cost.primitives * repetition.layout->most();
        prefab->actions.emplace_back(
            [=, transforms = repetition.transforms(assembly)](Assembly& placing, Id<Node> node) {
                const size_t before = unrepeatable_count(placing.scene);
                placing.place(*original, node);
                if (unrepeatable_count(placing.scene) != before)
                    source.fail("an object with motion, a skin, a light or a pass cannot be instanced; use 'copies'");
                make_instanced(placing.scene, node, transforms());
            });
        return prefab;
    };
}

Recipe copies_recipe(Properties& in) {
    const Repetition repetition(in);
    const int hues = in.get("tints", Integer{not_negative}, 0,
                            "Makes so many materials of each, in different hues, which the copies take in turn");
    return [=, source = in.source("tints")](Assembly& assembly) -> Product {
        const SharedPrefab original = assembly.object(repetition.of);
        auto prefab = repetition.placement.prefab();
        prefab->cost.add(original->cost, repetition.layout->most());
        prefab->cost.nodes += repetition.layout->most();
        prefab->actions.emplace_back(
            [=, transforms = repetition.transforms(assembly)](Assembly& placing, Id<Node> node) {
                Tints tints(hues, source);
                size_t copy = 0;
                for (const glm::dmat4& transform : transforms()) {
                    const Id<Node> holder = placing.scene.nodes.add({.parent = node, .matrix = transform});
                    tints.apply(placing, placing.place(*original, holder), copy++);
                }
            });
        return prefab;
    };
}

} // namespace frameproof
