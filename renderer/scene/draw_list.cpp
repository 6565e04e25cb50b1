#include "renderer/scene/draw_list.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace frameproof {
namespace {

Bounds bounds_of_points(const std::vector<glm::vec3>& points) {
    if (points.empty()) return {};
    glm::vec3 least = points.front();
    glm::vec3 most = least;
    for (const glm::vec3& point : points) {
        least = glm::min(least, point);
        most = glm::max(most, point);
    }
    return {least, most};
}

Bounds transformed_bounds(const Bounds& box, const glm::dmat4& matrix) {
    const glm::dvec3 centre(matrix * glm::dvec4(box.centre(), 1));
    glm::dvec3 reach(0);
    for (int axis = 0; axis < 3; ++axis)
        reach += abs(glm::dvec3(matrix[axis])) * (box.most[axis] - box.least[axis]) / 2.0;
    return {centre - reach, centre + reach};
}

bool is_mirror(const glm::dmat4& matrix) {
    return glm::determinant(glm::dmat3(matrix)) < 0;
}

/// An odd multiplier gives each node a colour of its own, and neighbours very different ones. Floats hold the
/// number itself.
uint32_t id_color_of(uint32_t index, int bit_depth) {
    return 0xFF000000 | ((index + 1) * (bit_depth == 32 ? 1 : 0x9E3779));
}

} // namespace

glm::dmat4 Instance::matrix() const {
    return glm::transpose(glm::mat4(rows[0], rows[1], rows[2], {0, 0, 0, 1}));
}

DrawClass draw_class(const Material& material) {
    if (material.state.blend || material.transmission > 0) return DrawClass::sorted;
    return material.alpha_cutoff ? DrawClass::alpha_tested : DrawClass::opaque;
}

bool has_user_materials(const Scene& scene) {
    return std::any_of(scene.materials.begin(), scene.materials.end(),
                       [](const Material& material) { return material.shaders.has_value(); });
}

DrawList::DrawList(const Scene& scene, const Settings& settings)
    : scene_(scene), settings_(settings), pose_(scene, settings, std::nullopt), moves_(is_animated(scene)) {
    for (const Mesh& mesh : scene.meshes) {
        mesh_bounds_.push_back(bounds_of_points(mesh.vertices.positions));
        if (mesh.waves) waters_.emplace(scene.meshes.id_of(mesh), *mesh.waves);
    }
    const std::optional<double> first = settings.time_of(0);
    moves_ = first && (moves_ || !waters_.empty());
    sort_objects();
    choose_origin();
    time_ = first;
    if (moves_) pose_ = Pose(scene, settings, first);
    rebuild();
}

void DrawList::set_time(std::optional<double> time) {
    if (!moves_ || time == time_) return;
    time_ = time;
    if (is_animated(scene_)) pose_ = Pose(scene_, settings_, time);
    rebuild();
}

glm::dmat4 DrawList::placement(Id<Node> node) const {
    glm::dmat4 matrix = pose_.world(node);
    matrix[3] -= glm::dvec4(origin_, 0);
    return matrix;
}

void DrawList::sort_objects() {
    std::vector<std::tuple<uint32_t, int, DrawClass, Id<Material>, Id<Mesh>, bool, Id<Node>>> keys;
    for (const Node& node : scene_.nodes) {
        const Id<Node> id = scene_.nodes.id_of(node);
        for (const Part& part : node.parts) {
            if (mesh_bounds(part.mesh).empty() || (!moves_ && !pose_.is_visible(id))) continue;
            const Material& material = scene_.materials[part.material];
            keys.emplace_back(node.pass ? node.pass.index + 1 : 0, material.layer, draw_class(material), part.material,
                              part.mesh, is_mirror(pose_.world(id)), id);
        }
    }
    std::sort(keys.begin(), keys.end());
    objects_.reserve(keys.size());
    for (const auto& [pass, layer, kind, material, mesh, mirrored, node] : keys)
        objects_.push_back({node, {mesh, material}});
}

// From the rest pose, so that a frame is the same alone as in a sequence.
void DrawList::choose_origin() {
    Bounds rest;
    for (const auto& [node, part] : objects_)
        rest.add(transformed_bounds(mesh_bounds(part.mesh), pose_.placement(node, scene_.meshes[part.mesh])));
    // Users' shaders are promised true world positions.
    if (!rest.empty() && length(rest.centre()) > 8 * rest.radius() && !has_user_materials(scene_) &&
        scene_.passes.empty())
        origin_ = rest.centre();
}

void DrawList::rebuild() {
    batches_.clear();
    scene_batches_ = 0;
    instances_.clear();
    shapes_ = {};
    bounds_ = {};
    for (const Object& object : objects_) {
        const Id<Vertices> shape = deform(object);
        const Bounds local = shape ? bounds_of_points(shapes_[shape].positions) : mesh_bounds(object.part.mesh);
        glm::dmat4 world = pose_.placement(object.node, scene_.meshes[object.part.mesh]);
        world[3] -= glm::dvec4(origin_, 0);
        if (!pose_.is_visible(object.node)) world[0] = world[1] = world[2] = {};
        const Id<Instances> copies = scene_.nodes[object.node].instances;
        if (!copies) {
            add(object, shape, local, world, is_mirror(world));
            continue;
        }
        for (const bool mirrored : {false, true})
            for (const glm::mat4& copy : scene_.instances[copies])
                if ((is_mirror(copy) != is_mirror(world)) == mirrored)
                    add(object, shape, local, world * glm::dmat4(copy), mirrored);
    }
}

Id<Vertices> DrawList::deform(const Object& object) {
    const Mesh& mesh = scene_.meshes[object.part.mesh];
    if (!mesh.waves && !Pose::deforms(scene_.nodes[object.node], mesh)) return {};
    Vertices vertices = pose_.deform(object.node, mesh);
    if (mesh.waves) waters_.at(object.part.mesh).displace(time_.value_or(0), vertices.positions, vertices.normals);
    return shapes_.add(std::move(vertices));
}

void DrawList::add(const Object& object, Id<Vertices> shape, const Bounds& local, const glm::dmat4& world,
                   bool mirrored) {
    constexpr double farthest = 1e18; // its square is still a float
    const Bounds box = transformed_bounds(local, world);
    if (const double reach = length(box.centre()) + box.radius(); std::isnan(reach) || reach > farthest)
        throw InputError(to_utf8(scene_.file),
                         format_text("node {} is placed or scaled beyond {} units", object.node.index, farthest));
    bounds_.add(box);

    const Batch* last = batches_.empty() ? nullptr : &batches_.back();
    const Id<UserPass> pass = scene_.nodes[object.node].pass;
    const bool hidden = !pose_.is_visible(object.node);
    const bool may_join = last && last->pass == pass && last->kind != DrawClass::sorted &&
                          last->part.material == object.part.material && last->part.mesh == object.part.mesh &&
                          last->shape == shape && last->mirrored == mirrored && last->hidden == hidden;
    const uint32_t id_color =
        id_color_of(settings_.numbers_materials ? object.part.material.index : object.node.index, settings_.bit_depth);
    if (!may_join || (!settings_.batching && instances_.back().id_color != id_color)) {
        const Material& material = scene_.materials[object.part.material];
        batches_.push_back({object.part,
                            shape,
                            material.layer,
                            draw_class(material),
                            mirrored,
                            static_cast<uint32_t>(instances_.size()),
                            0,
                            {},
                            pass,
                            hidden});
        if (!pass) ++scene_batches_;
    }
    ++batches_.back().count;
    batches_.back().bounds.add(box);
    const glm::mat4 rows(glm::transpose(world));
    instances_.push_back({{rows[0], rows[1], rows[2]}, id_color});
}

} // namespace frameproof
