#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/load/container/components/placement.h"
#include "renderer/scene/patterns.h"
#include "renderer/scene/shapes.h"

#include <glm/matrix.hpp>

#include <cmath>

namespace frameproof {

using namespace values;

namespace {

Hills read_hills(Properties& in) {
    Hills hills;
    hills.height = in.get("height", Number{not_negative}, 12, "No hill is higher, and no valley deeper");
    hills.wavelength = in.get("wavelength", Number{positive}, 50, "Roughly, from one hill to the next");
    hills.octaves = in.get("octaves", Integer{{1, 12}}, 3, "Each adds finer detail");
    hills.seed = in.get("seed", seed, 1, "Another seed gives other hills");
    hills.basin_radius = in.get("basin_radius", Number{not_negative}, 0, "Within it the ground eases into a lake bed");
    hills.basin_depth = in.get("basin_depth", Number{}, 0, "At the centre. A negative depth makes a peak");
    return hills;
}

/// Ground that is tilted has no single height at a place, so only level ground answers.
std::function<std::optional<double>(glm::dvec2)> ground_heights(const Hills& hills, glm::dvec2 size,
                                                                const Transform& transform) {
    const glm::dmat4 to_parent = transform.matrix();
    if (glm::length(glm::dvec2(to_parent[1].x, to_parent[1].z)) > 1e-9 || glm::determinant(to_parent) == 0) return {};
    return [=, to_local = glm::inverse(to_parent)](glm::dvec2 place) -> std::optional<double> {
        const glm::dvec3 local = to_local * glm::dvec4(place.x, 0, place.y, 1);
        if (std::abs(local.x) > size.x / 2 || std::abs(local.z) > size.y / 2) return std::nullopt;
        return (to_parent * glm::dvec4(local.x, hills.height_at({local.x, local.z}), local.z, 1)).y;
    };
}

Waves read_waves(Properties& in, glm::dvec2 size, glm::ivec2 segments) {
    Waves waves{.columns = segments.x + 1, .rows = segments.y + 1, .spacing = size / glm::dvec2(segments)};
    waves.speed = in.get("speed", Number{positive}, 4, "Of the waves, in units each second");
    waves.damping = in.get("damping", Number{not_negative}, 0.2, "Waves fade by e^(-damping * t / 2)");
    waves.step = in.optional("step", Number{positive}, "In seconds. By default 0.03, or less if stability needs it")
                     .value_or(std::min(0.03, 0.9 * waves.longest_step()));
    in.check(waves.step < waves.longest_step(), "step",
             format_text("the water would be unstable; at this speed and cell size the step must be below {:.4g}",
                         waves.longest_step()));
    waves.warm_up = in.get("warm_up", Number{{0, limits::seconds}}, 0, "Seconds that have passed at time 0");
    waves.seed = in.get("seed", seed, 1, "Decides where the drops fall");
    waves.drop_interval = in.get("drop_interval", Number{positive}, 0.25, "Seconds between drops");
    in.check(waves.drop_interval >= waves.step, "drop_interval", "drops cannot fall more often than once a step");
    waves.drop_height = in.get("drop_height", Number{not_negative}, 0.4, "Roughly, that of the highest splash");
    waves.drop_radius = in.get("drop_radius", Number{positive}, 4, "Never less than two cells");
    return waves;
}

} // namespace

Recipe hills_recipe(Properties& in) {
    const glm::dvec2 size = in.get("size", Vector<2>{positive}, 160, "Along X and Z");
    const glm::ivec2 segments = in.get("segments", Vector<2, int>{{1}}, 128, "Cells along X and Z");
    const Hills hills = read_hills(in);
    const auto colors = in.optional("colors", ListOf(Color{}, 1), "Vertex colours by altitude, from the lowest");
    const glm::dvec2 span =
        in.optional("color_altitudes", Vector<2>{}, "Of the first and last colour; by default ±height")
            .value_or(glm::dvec2(-1, 1) * std::max(hills.height, positive.least));
    in.check(span.x < span.y, "color_altitudes", "expected the lower altitude first");
    in.will_cost(grid_cost(segments));
    return [=, shape = read_shape(in)](Assembly& assembly) -> Product {
        Mesh mesh = make_hills(size, segments, hills);
        if (colors)
            for (const glm::vec3& position : mesh.vertices.positions)
                mesh.vertices.colors.push_back(color_ramp(*colors, (position.y - span.x) / (span.y - span.x)));
        auto prefab = shape.prefab(assembly, std::move(mesh));
        prefab->height_at = ground_heights(hills, size, shape.placement.transform);
        return prefab;
    };
}

Recipe water_recipe(Properties& in) {
    const glm::dvec2 size = in.get("size", Vector<2>{positive}, 128, "Along X and Z");
    const glm::ivec2 segments = in.get("segments", Vector<2, int>{{2}}, 128, "Cells along X and Z");
    const Waves waves = read_waves(in, size, segments);
    const ShapeProperties shape = read_shape(in);
    in.check(!shape.inside_out, "inside_out",
             "water faces up; to see it from below, set its material's cull to 'none'");
    in.will_cost(grid_cost(segments));
    return [=, source = in.source()](Assembly& assembly) -> Product {
        if (waves.latest_time() < 0)
            source.fail("this water would take too long to simulate; use fewer segments or a shorter warm_up");
        Mesh mesh = make_plane(size, segments);
        // Given here because tangents that are generated later may reorder the grid.
        mesh.vertices.tangents.assign(mesh.vertices.positions.size(), {1, 0, 0, 1});
        mesh.waves = waves;
        mesh.waves->where = source.where();
        return shape.prefab(assembly, std::move(mesh));
    };
}

} // namespace frameproof
