#include "renderer/scene/statistics.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/scene/framing.h"
#include "renderer/scene/mesh.h"

#include <algorithm>
#include <set>

namespace frameproof {
namespace {

double total_file_bytes(const std::vector<Path>& files) {
    std::set<Path> seen;
    double total = 0;
    std::error_code gone;
    for (const Path& file : files)
        if (const auto bytes = file_size(file, gone); !gone && seen.insert(canonical(file, gone)).second)
            total += static_cast<double>(bytes);
    return total;
}

/// Vertices are floats, so more digits would be noise.
double to_float_precision(double value) {
    return parse_number(format_text("{:.7g}", value)).value_or(value) + 0.0;
}

} // namespace

const std::vector<SceneStatistics::Number>& SceneStatistics::numbers() {
    using S = SceneStatistics;
    static const std::vector<Number> all{{"triangles", &S::triangles},
                                         {"lines", &S::lines},
                                         {"points", &S::points},
                                         {"vertices", &S::vertices},
                                         {"draws", &S::draws},
                                         {"unique_triangles", &S::unique_triangles},
                                         {"unique_vertices", &S::unique_vertices},
                                         {"meshes", &S::meshes},
                                         {"morph_targets", &S::morph_targets},
                                         {"nodes", &S::nodes},
                                         {"materials", &S::materials},
                                         {"textures", &S::textures},
                                         {"texture_pixels", &S::texture_pixels},
                                         {"texture_side", &S::texture_side},
                                         {"joints", &S::joints},
                                         {"animations", &S::animations},
                                         {"cameras", &S::cameras},
                                         {"lights", &S::lights},
                                         {"file_bytes", &S::file_bytes},
                                         {"extent", &S::extent}};
    return all;
}

Json SceneStatistics::to_json() const {
    Json json;
    for (const auto& [name, member] : numbers()) json.set(name, this->*member);
    json.set("bounds", bounds_to_json(bounds));
    return json;
}

SceneStatistics measure_scene(const Input& input) {
    const Scene& scene = *input.scene;
    Settings at_rest;
    at_rest.batching = input.settings.batching;
    DrawList list(scene, at_rest);
    SceneStatistics found;
    found.draws = static_cast<double>(list.all_batches().size());
    for (const Batch& batch : list.all_batches()) {
        const Mesh& mesh = scene.meshes[batch.part.mesh];
        double& primitives = mesh.topology == Topology::triangles ? found.triangles
                             : mesh.topology == Topology::lines   ? found.lines
                                                                  : found.points;
        primitives += batch.count * static_cast<double>(primitive_count(mesh));
        found.vertices += batch.count * static_cast<double>(mesh.vertices.positions.size());
    }
    for (const Mesh& mesh : scene.meshes) {
        if (mesh.topology == Topology::triangles) found.unique_triangles += static_cast<double>(primitive_count(mesh));
        found.unique_vertices += static_cast<double>(mesh.vertices.positions.size());
        found.morph_targets += static_cast<double>(mesh.morph_targets.size());
    }
    const auto add_texture = [&](Size size, int layers) {
        ++found.textures;
        found.texture_pixels += static_cast<double>(size.area()) * layers;
        found.texture_side = std::max<double>(found.texture_side, std::max(size.width, size.height));
    };
    for (const Image& image : scene.images) add_texture(image.size, 1);
    for (const TextureData& data : scene.texture_data) add_texture(data.size, data.layers);
    std::set<Id<Node>> joints;
    for (const Skin& skin : scene.skins) joints.insert(skin.joints.begin(), skin.joints.end());
    found.joints = static_cast<double>(joints.size());
    found.meshes = scene.meshes.size();
    found.nodes = scene.nodes.size();
    found.materials = scene.materials.size();
    found.animations = scene.animations.size();
    found.cameras = scene.cameras.size();
    found.lights = scene.lights.size();
    found.file_bytes = total_file_bytes(input.files);
    const Bounds near_origin = sequence_bounds(list, at_rest);
    found.bounds = {near_origin.least + list.origin(), near_origin.most + list.origin()};
    if (const glm::dvec3 sides = found.bounds.most - found.bounds.least; !found.bounds.empty())
        found.extent = to_float_precision(std::max({sides.x, sides.y, sides.z}));
    return found;
}

Json bounds_to_json(const Bounds& bounds) {
    if (bounds.empty()) return {};
    // A model that is far from the origin needs every digit.
    const bool is_distant = length(bounds.centre()) > 8 * bounds.radius();
    const auto point = [&](const glm::dvec3& at) {
        Json::Array numbers;
        for (const double value : {at.x, at.y, at.z})
            numbers.emplace_back(is_distant ? value : to_float_precision(value));
        return numbers;
    };
    return Json::Object{{"min", point(bounds.least)}, {"max", point(bounds.most)}};
}

Bounds read_bounds(const Field& field) {
    const auto point = [](const Field& list) {
        const std::vector<Field> numbers = list.items();
        if (numbers.size() != 3) list.fail("expected 3 numbers");
        return glm::dvec3(numbers[0].number(), numbers[1].number(), numbers[2].number());
    };
    return {point(field.at("min")), point(field.at("max"))};
}

std::string describe_bounds(const Bounds& bounds) {
    if (bounds.empty()) return "empty";
    const auto point = [](const glm::dvec3& at) {
        return format_text("({:.6g}, {:.6g}, {:.6g})", at.x + 0.0, at.y + 0.0, at.z + 0.0);
    };
    return point(bounds.least) + " to " + point(bounds.most);
}

bool bounds_differ(const Bounds& before, const Bounds& after) {
    if (before.empty() || after.empty()) return before.empty() != after.empty();
    const glm::dvec3 moved = max(abs(after.least - before.least), abs(after.most - before.most));
    return std::max({moved.x, moved.y, moved.z}) > 0.02 * before.radius();
}

} // namespace frameproof
