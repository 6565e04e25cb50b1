#include "renderer/bvh/bvh.h"

#include "renderer/core/parallel.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace frameproof {
namespace {

constexpr size_t node_width = 8;
constexpr size_t most_leaf_triangles = 3;

struct Box {
    void add(const Box& other) {
        least = glm::min(least, other.least);
        most = glm::max(most, other.most);
    }
    [[nodiscard]] glm::vec3 centre() const { return (least + most) * 0.5F; }
    [[nodiscard]] double half_area() const {
        const glm::dvec3 side(most - least);
        return side.x * (side.y + side.z) + side.y * side.z;
    }

    glm::vec3 least{std::numeric_limits<float>::max()};
    glm::vec3 most{-std::numeric_limits<float>::max()};
};

struct BuildPrimitive {
    Box box;
    uint32_t triangle = 0;
};

/// The primitives under one node or leaf.
struct Cluster {
    Cluster() = default;
    explicit Cluster(std::span<BuildPrimitive> members) : primitives(members) {
        for (const BuildPrimitive& primitive : primitives) {
            box.add(primitive.box);
            centres.add({primitive.box.centre(), primitive.box.centre()});
        }
    }
    [[nodiscard]] bool is_leaf() const { return primitives.size() <= most_leaf_triangles; }

    std::span<BuildPrimitive> primitives;
    Box box;
    Box centres;
};

/// These two reorder a cluster's primitives, and return how many go to the first half.
size_t partition_at_median(const Cluster& cluster) {
    const glm::vec3 side = cluster.centres.most - cluster.centres.least;
    const int axis = side.x >= std::max(side.y, side.z) ? 0 : side.y >= side.z ? 1 : 2;
    const size_t half = cluster.primitives.size() / 2;
    std::ranges::nth_element(cluster.primitives, cluster.primitives.begin() + static_cast<ptrdiff_t>(half), {},
                             [&](const BuildPrimitive& primitive) { return primitive.box.centre()[axis]; });
    return half;
}

size_t partition_by_sah(const Cluster& cluster) {
    constexpr int bin_count = 12;
    struct Bin {
        void add(const Bin& other) {
            box.add(other.box);
            count += other.count;
        }
        [[nodiscard]] double cost() const { return box.half_area() * count; }
        Box box;
        uint32_t count = 0;
    };
    const glm::vec3 scale = (bin_count - 0.01F) / glm::max(cluster.centres.most - cluster.centres.least, 1e-30F);
    const auto bins_of = [&](const BuildPrimitive& primitive) {
        return glm::ivec3((primitive.box.centre() - cluster.centres.least) * scale);
    };
    std::array<std::array<Bin, bin_count>, 3> bins;
    for (const BuildPrimitive& primitive : cluster.primitives) {
        const glm::ivec3 at = bins_of(primitive);
        for (int axis = 0; axis < 3; ++axis) bins[axis][at[axis]].add({primitive.box, 1});
    }

    double best_cost = std::numeric_limits<double>::infinity();
    int best_axis = -1;
    int best_bin = 0;
    for (int axis = 0; axis < 3; ++axis) {
        std::array<Bin, bin_count> above = bins[axis];
        for (int bin = bin_count - 2; bin > 0; --bin) above[bin].add(above[bin + 1]);
        Bin below;
        for (int bin = 1; bin < bin_count; ++bin) {
            below.add(bins[axis][bin - 1]);
            if (bins[axis][bin - 1].count == 0 || above[bin].count == 0) continue;
            if (const double cost = below.cost() + above[bin].cost(); cost < best_cost) {
                best_cost = cost;
                best_axis = axis;
                best_bin = bin;
            }
        }
    }
    if (best_axis < 0) return partition_at_median(cluster);
    const auto rest = std::ranges::partition(
        cluster.primitives, [&](const BuildPrimitive& primitive) { return bins_of(primitive)[best_axis] < best_bin; });
    return cluster.primitives.size() - rest.size();
}

/// Splits the costliest child until there are eight. A balanced split divides the count by eight.
std::vector<Cluster> split_into_children(const Cluster& parent, bool balanced) {
    const auto cost = [&](const Cluster& cluster) {
        const auto count = static_cast<double>(cluster.primitives.size());
        // Leaves are split only into slots that nothing else needs.
        return std::pair(cluster.is_leaf() ? count > 1 ? 1 : 0 : 2, balanced ? count : cluster.box.half_area() * count);
    };
    std::vector children{parent};
    while (children.size() < node_width) {
        Cluster& costliest = *std::ranges::max_element(children, {}, cost);
        const std::span<BuildPrimitive> primitives = costliest.primitives;
        if (primitives.size() <= 1) break;
        const size_t half =
            balanced || costliest.is_leaf() ? partition_at_median(costliest) : partition_by_sah(costliest);
        costliest = Cluster(primitives.first(half));
        children.emplace_back(primitives.subspan(half));
    }
    return children;
}

using Slots = std::array<Cluster, node_width>;

/// Greedily gives each child the corner of the parent that it lies farthest towards.
Slots assign_slots(const Box& parent, std::vector<Cluster> children) {
    Slots slots;
    while (!children.empty()) {
        float best = -std::numeric_limits<float>::infinity();
        auto best_child = children.begin();
        size_t best_slot = 0;
        for (auto child = children.begin(); child != children.end(); ++child) {
            const glm::vec3 offset = child->box.centre() - parent.centre();
            for (size_t slot = 0; slot < node_width; ++slot) {
                const float fit = dot(offset, {slot & 1 ? 1 : -1, slot & 2 ? 1 : -1, slot & 4 ? 1 : -1});
                if (fit <= best || !slots[slot].primitives.empty()) continue;
                best = fit;
                best_child = child;
                best_slot = slot;
            }
        }
        slots[best_slot] = *best_child;
        children.erase(best_child);
    }
    return slots;
}

BvhNode encode_node(const Box& parent, const Slots& slots) {
    // The margin covers the rounding of the slab test, also where a box is flat.
    const glm::vec3 largest = glm::max(abs(parent.least), abs(parent.most));
    const float margin = std::max({largest.x, largest.y, largest.z, 1e-24F}) * 0x1p-20F;
    BvhNode node{.origin = parent.least - margin};
    glm::vec3 inverse_step;
    for (int axis = 0; axis < 3; ++axis) {
        int exponent = 0;
        std::frexp((parent.most[axis] + margin - node.origin[axis]) / 254, &exponent);
        node.exponents[axis] = static_cast<uint8_t>(exponent + 127);
        inverse_step[axis] = std::ldexp(1.0F, -exponent);
    }
    for (size_t slot = 0; slot < node_width; ++slot) {
        const Cluster& child = slots[slot];
        if (child.primitives.empty()) continue;
        node.contents |= child.is_leaf() ? ((1U << child.primitives.size()) - 1) << (3 * slot) : 1U << (24 + slot);
        const glm::vec3 least = floor((child.box.least - margin - node.origin) * inverse_step);
        const glm::vec3 most = ceil((child.box.most + margin - node.origin) * inverse_step);
        for (int axis = 0; axis < 3; ++axis) {
            node.axes[axis].least[slot] = static_cast<uint8_t>(least[axis]);
            node.axes[axis].most[slot] = static_cast<uint8_t>(most[axis]);
        }
    }
    return node;
}

} // namespace

Bvh build_bvh(std::span<const glm::vec3> positions, std::span<const glm::uvec4> triangles) {
    if (triangles.empty()) return {{BvhNode{}}};
    std::vector<BuildPrimitive> primitives(triangles.size());
    for (uint32_t index = 0; index < primitives.size(); ++index) {
        primitives[index].triangle = index;
        for (int corner = 0; corner < 3; ++corner)
            primitives[index].box.add({positions[triangles[index][corner]], positions[triangles[index][corner]]});
    }

    constexpr int balanced_levels = 10; // enough for 8^10 triangles
    Bvh bvh;
    bvh.order.reserve(triangles.size());
    std::vector level{Cluster(primitives)};
    for (int depth = 0; !level.empty(); ++depth) {
        const size_t first = bvh.nodes.size();
        bvh.nodes.resize(first + level.size());
        std::vector<Slots> children(level.size());
        parallel_for(level.size(), [&](size_t index) {
            const bool balanced = depth >= bvh_max_depth - balanced_levels;
            children[index] = assign_slots(level[index].box, split_into_children(level[index], balanced));
            bvh.nodes[first + index] = encode_node(level[index].box, children[index]);
        });
        level.clear();
        for (size_t index = 0; index < children.size(); ++index) {
            bvh.nodes[first + index].first_child = static_cast<uint32_t>(bvh.nodes.size() + level.size());
            bvh.nodes[first + index].first_triangle = static_cast<uint32_t>(bvh.order.size());
            for (const Cluster& child : children[index]) {
                if (!child.is_leaf())
                    level.push_back(child);
                else
                    for (const BuildPrimitive& primitive : child.primitives) bvh.order.push_back(primitive.triangle);
            }
        }
    }
    return bvh;
}

} // namespace frameproof
