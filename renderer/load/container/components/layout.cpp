#include "renderer/load/container/components/layout.h"

#include "renderer/scene/random.h"

#include <glm/gtc/quaternion.hpp>

namespace frameproof {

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

} // namespace frameproof
