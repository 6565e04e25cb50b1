#include "renderer/core/format.h"
#include "renderer/load/container/components/placement.h"
#include "renderer/scene/shapes.h"

#include <algorithm>
#include <numeric>

namespace frameproof {

using namespace values;

namespace {

Recipe shape_recipe(Properties& in, const Cost& cost, std::function<Mesh()> make) {
    in.will_cost(cost);
    return [shape = read_shape(in), make = std::move(make)](Assembly& assembly) -> Product {
        return shape.prefab(assembly, make());
    };
}

glm::ivec2 read_round_segments(Properties& in, glm::ivec2 usual, int fewest_down) {
    const glm::ivec2 segments = in.get("segments", Vector<2, int>{{1}}, Json::Array{usual.x, usual.y},
                                       "Steps around Y, and from top to bottom");
    in.check(segments.x >= 3 && segments.y >= fewest_down, "segments",
             format_text("expected at least 3 steps around and {} down", fewest_down));
    return segments;
}

double read_radius(Properties& in) {
    return in.get("radius", Number{positive}, 0.5, "From the centre");
}

template <int length>
std::vector<glm::vec<length, float>> vectors_of(const std::vector<double>& numbers) {
    std::vector<glm::vec<length, float>> vectors(numbers.size() / length);
    for (size_t i = 0; i < numbers.size(); ++i)
        vectors[i / length][static_cast<int>(i % length)] = static_cast<float>(numbers[i]);
    return vectors;
}

Vertices read_vertices(Properties& in) {
    Vertices vertices;
    vertices.positions = vectors_of<3>(in.required("positions", Numbers{3}, "X, Y and Z of each vertex"));
    in.check(!vertices.positions.empty(), "positions", "a mesh needs vertices");
    const auto per_vertex = [&](std::string_view name, const auto& kind, std::string_view help, size_t each) {
        auto given = in.get(name, kind, Json::Array{}, help);
        in.check(given.empty() || given.size() == each * vertices.positions.size(), name,
                 format_text("expected one for each of the {} positions, found {}", vertices.positions.size(),
                             given.size() / each));
        return given;
    };
    vertices.normals = vectors_of<3>(per_vertex("normals", Numbers{3}, "Without them, triangles are shaded flat", 3));
    for (glm::vec3& normal : vertices.normals) normal = normalize_or(normal, {0, 1, 0});
    vertices.uvs[0] = vectors_of<2>(per_vertex("uvs", Numbers{2}, "0, 0 is an image's top left corner", 2));
    vertices.uvs[1] = vectors_of<2>(per_vertex("uvs1", Numbers{2}, "A second set of texture coordinates", 2));
    vertices.colors = per_vertex("colors", ListOf(Color{}), "They multiply the material's colour", 1);
    return vertices;
}

} // namespace

Recipe plane_recipe(Properties& in) {
    const glm::dvec2 size = in.get("size", Vector<2>{positive}, 1, "Along X and Z");
    const glm::ivec2 segments = in.get("segments", Vector<2, int>{{1}}, 1, "Cells along X and Z");
    return shape_recipe(in, grid_cost(segments), [=] { return make_plane(size, segments); });
}

Recipe box_recipe(Properties& in) {
    const glm::dvec3 size = in.get("size", Vector<3>{positive}, 1, "Along X, Y and Z");
    return shape_recipe(in, {.vertices = 24, .indices = 36}, [=] { return make_box(size); });
}

Recipe sphere_recipe(Properties& in) {
    const double radius = read_radius(in);
    const glm::ivec2 segments = read_round_segments(in, {48, 24}, 2);
    return shape_recipe(in, grid_cost(segments), [=] { return make_sphere(radius, segments); });
}

Recipe hemisphere_recipe(Properties& in) {
    const double radius = read_radius(in);
    const glm::ivec2 segments = read_round_segments(in, {48, 12}, 1);
    return shape_recipe(in, grid_cost(segments), [=] { return make_hemisphere(radius, segments); });
}

Recipe cylinder_recipe(Properties& in) {
    const double radius = in.get("radius", Number{not_negative}, 0.5, "At the bottom");
    const double top =
        in.optional("top_radius", Number{not_negative}, "By default `radius`; 0 for a cone").value_or(radius);
    const double height = in.get("height", Number{positive}, 1, "Half of it lies above the origin");
    const glm::ivec2 segments = read_round_segments(in, {48, 1}, 1);
    const bool capped = in.get("caps", Flag{}, true, "Closes the ends");
    in.check(radius > 0 || top > 0, "radius", "one of the two radii must be above 0");
    return shape_recipe(in, grid_cost(segments + glm::ivec2(0, 4)),
                        [=] { return make_cylinder(radius, top, height, segments, capped); });
}

Recipe torus_recipe(Properties& in) {
    const double radius = read_radius(in);
    const double tube = in.get("tube_radius", Number{positive}, 0.2, "Half the ring's thickness");
    const glm::ivec2 segments = read_round_segments(in, {48, 24}, 3);
    return shape_recipe(in, grid_cost(segments), [=] { return make_torus(radius, tube, segments); });
}

Recipe mesh_recipe(Properties& in) {
    static constexpr std::string_view topologies[] = {"points", "lines", "triangles"};
    Mesh mesh;
    mesh.vertices = read_vertices(in);
    const auto indices = in.optional("indices", Numbers{1, not_negative, true}, "By default, the vertices in order");
    mesh.topology = in.get("topology", Choice<Topology>{topologies}, "triangles", "What the indices list");

    const size_t vertices = mesh.vertices.positions.size();
    mesh.indices.resize(vertices);
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0U);
    if (indices) mesh.indices.assign(indices->begin(), indices->end());
    const size_t corners = static_cast<size_t>(mesh.topology) + 1;
    in.check(!mesh.indices.empty() && mesh.indices.size() % corners == 0, indices ? "indices" : "positions",
             format_text("{} vertices do not make whole {}", mesh.indices.size(), topologies[corners - 1]));
    const uint32_t highest = mesh.indices.empty() ? 0 : std::ranges::max(mesh.indices);
    in.check(highest < vertices, "indices", format_text("index {} is past the {} positions", highest, vertices));

    const Cost cost{.vertices = static_cast<double>(vertices), .indices = static_cast<double>(mesh.indices.size())};
    return shape_recipe(in, cost, [mesh = std::move(mesh)] { return mesh; });
}

} // namespace frameproof
