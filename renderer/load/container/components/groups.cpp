#include "renderer/load/container/components/placement.h"
#include "renderer/load/container/wiring/assembly.h"
#include "renderer/load/container/wiring/properties.h"
#include "renderer/scene/math.h"

#include <glm/gtc/quaternion.hpp>

#include <cmath>

namespace frameproof {
namespace {

/// Where the copies of an object stand.
struct Layout {
    /// How many transforms there can be. Ground may leave fewer.
    [[nodiscard]] double most() const;
    /// `floor` is the object that `ground` refers to, or null.
    [[nodiscard]] std::vector<glm::dmat4> transforms(const Prefab* floor) const;

    glm::ivec3 grid{1};
    glm::dvec3 spacing{1};
    std::optional<int> count;
    std::vector<double> positions;

    glm::dvec3 spread{0};
    glm::dvec3 random_rotation{0}; // radians
    glm::dvec2 random_scale{1};
    uint32_t seed = 1;

    std::optional<Ref> ground;
    std::optional<glm::dvec2> altitudes;
};

using namespace values;

namespace {

Layout read_layout_section(Properties& in) {
    Layout layout;
    layout.grid = in.get("grid", Vector<3, int>{{1}}, 1, "Copies along X, Y and Z, centred on the origin");
    layout.spacing = in.get("spacing", Vector<3>{}, 1, "Between the copies of the grid");
    layout.count =
        in.optional("count", Integer{{1}}, "In place of `grid`: so many at the origin, for `spread` to scatter");
    if (auto positions = in.optional("positions", Numbers{3}, "In place of `grid`: one copy at each")) {
        in.check(!positions->empty(), "positions", "expected at least one position");
        layout.positions = std::move(*positions);
    }
    in.at_most_one_of({"grid", "count", "positions"});
    layout.spread = in.get("spread", Vector<3>{not_negative}, 0, "The size of a box within which each moves at random");
    layout.random_rotation =
        glm::radians(in.get("random_rotation", Vector<3>{}, 0, "Each turns by up to so many degrees about X, Y and Z"));
    layout.random_scale = in.get("random_scale", Vector<2>{positive}, 1, "The least and the most scale");
    layout.seed = in.get("seed", seed, 1, "Another seed gives other random values");
    layout.ground = in.optional("ground", in.reference(Family::object),
                                "Hills that the copies stand on. Copies beyond their edge are left out");
    layout.altitudes = in.optional("altitudes", Vector<2>{}, "Leaves out copies whose ground is not between these");
    in.check(layout.ground || !layout.altitudes, "altitudes", "needs 'ground'");
    return layout;
}

glm::dvec3 starting_position(const Layout& layout, int index) {
    if (layout.count) return glm::dvec3(0);
    if (!layout.positions.empty()) {
        const auto position = std::span(layout.positions).subspan(3 * static_cast<size_t>(index));
        return {position[0], position[1], position[2]};
    }
    const glm::ivec3& grid = layout.grid;
    const glm::dvec3 cell(index % grid.x, index / grid.x % grid.y, index / grid.x / grid.y);
    return (cell - glm::dvec3(grid - 1) / 2.0) * layout.spacing;
}

} // namespace

Layout read_layout(Properties& in) {
    return in.shared("Layout", read_layout_section);
}

double Layout::most() const {
    if (count) return *count;
    return positions.empty() ? static_cast<double>(grid.x) * grid.y * grid.z
                             : static_cast<double>(positions.size()) / 3;
}

std::vector<glm::dmat4> Layout::transforms(const Prefab* floor) const {
    SeededRandom random(seed);
    const auto random_vector = [&] { return glm::dvec3{random.uniform(), random.uniform(), random.uniform()}; };
    const auto total = static_cast<int>(most());
    std::vector<glm::dmat4> all;
    all.reserve(static_cast<size_t>(total));
    for (int index = 0; index < total; ++index) {
        Transform transform;
        transform.translation = starting_position(*this, index) + (random_vector() - 0.5) * spread;
        transform.rotation = random_vector() * random_rotation;
        transform.scale = glm::dvec3(random.uniform(random_scale.x, random_scale.y));
        if (floor) {
            const std::optional<double> height = floor->height_at({transform.translation.x, transform.translation.z});
            if (!height || (altitudes && (*height < altitudes->x || *height > altitudes->y))) continue;
            transform.translation.y += *height;
        }
        all.push_back(transform.matrix());
    }
    return all;
}

} // namespace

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
        Node drawn{.parent = root, .parts = std::exchange(node.parts, {}), .weights = node.weights, .name = node.name};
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
