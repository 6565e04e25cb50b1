#include "renderer/scene/framing.h"

#include "renderer/scene/mesh.h"
#include "renderer/scene/scene.h"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

namespace frameproof {
namespace {

/// At the origin, turned as an eye on that orbit would be.
glm::dmat4 orbit_rotation(const Orbit& orbit) {
    return rotate(rotate(glm::dmat4(1), glm::radians(orbit.theta), {0, 1, 0}), glm::radians(orbit.phi - 90), {1, 0, 0});
}

/// Water is framed at rest, so that its picture at a time does not depend on the rest of the sequence.
const std::vector<glm::vec3>& framed_positions(const DrawList& list, const Batch& batch) {
    const Mesh& mesh = list.scene().meshes[batch.part.mesh];
    return batch.shape && !mesh.waves ? list.shapes()[batch.shape].positions : mesh.vertices.positions;
}

/// Visits every vertex in the world, or the corners of their boxes when there are very many.
template <class Visit>
void visit_outline(const DrawList& list, const Visit& visit) {
    constexpr uint64_t most_vertices = 2'000'000;
    uint64_t vertices = 0;
    for (const Batch& batch : list.all_batches()) vertices += batch.count * framed_positions(list, batch).size();
    for (const Batch& batch : list.all_batches()) {
        std::span points = framed_positions(list, batch);
        std::array<glm::vec3, 8> corners{};
        if (vertices > most_vertices && !batch.shape) {
            for (int index = 0; index < 8; ++index) corners[index] = list.mesh_bounds(batch.part.mesh).corner(index);
            points = corners;
        }
        for (const Instance& instance : std::span(list.instances()).subspan(batch.first, batch.count)) {
            if (instance.is_hidden()) continue;
            const glm::dmat4 matrix = instance.matrix();
            for (const glm::vec3& point : points) visit(glm::dvec3(matrix * glm::dvec4(point, 1)));
        }
    }
}

/// The same over the frames of the sequence; of a long one, over evenly spread frames.
template <class Visit>
void visit_sequence(DrawList& list, const Settings& settings, const Visit& visit) {
    const int frames = settings.frame_count();
    const bool poses_differ = is_animated(list.scene()) && settings.time_of(0) != settings.time_of(frames - 1);
    const int samples = poses_differ ? std::min(frames, 256) : 1;
    for (int64_t sample = 0; sample < samples; ++sample) {
        list.set_time(settings.time_of(static_cast<int>(sample * (frames - 1) / std::max(samples - 1, 1))));
        visit_outline(list, visit);
    }
}

/// Brings the near plane in for objects that are close to the eye of a vast scene, at a cost in the precision of depth.
double near_plane_for(const DrawList& list, const Viewpoint& viewpoint) {
    const double corner_cosine = 1 / length(glm::dvec3(viewpoint.half_extent, 1));
    double nearest = viewpoint.near_plane;
    if (nearest > viewpoint.far_plane / 1000) return nearest;
    for (const Batch& batch : list.all_batches())
        if (const double gap = distance(viewpoint.eye(), clamp(viewpoint.eye(), batch.bounds.least, batch.bounds.most));
            gap > 0)
            nearest = std::min(nearest, 0.9 * gap * corner_cosine);
    return std::max(nearest, viewpoint.far_plane * 1e-6);
}

/// The area-weighted mean of the triangles' normals: zero for a closed model, a unit vector for a flat one.
glm::dvec3 mean_facing(const DrawList& list) {
    constexpr size_t most_corners = 60'000;
    size_t corners = 0;
    glm::dvec3 sum(0);
    double area = 0;
    for (const Batch& batch : list.all_batches()) {
        const Mesh& mesh = list.scene().meshes[batch.part.mesh];
        const std::vector<glm::vec3>& positions = framed_positions(list, batch);
        const size_t count = corner_count(mesh);
        if ((corners += count) > most_corners) return {};
        const glm::dmat3 matrix(list.instances()[batch.first].matrix());
        const auto corner = [&](size_t at) { return matrix * glm::dvec3(positions[vertex_of_corner(mesh, at)]); };
        for (size_t at = 0; mesh.topology == Topology::triangles && at < count; at += 3) {
            const glm::dvec3 normal = cross(corner(at + 1) - corner(at), corner(at + 2) - corner(at));
            sum += batch.mirrored ? -normal : normal;
            area += length(normal);
        }
    }
    return area > 0 ? sum / area : sum;
}

/// Three quarters from the front and a little above, unless the model is a sheet that faces away from there.
Orbit default_orbit(const DrawList& list) {
    const Orbit usual{30, 70};
    const glm::dvec3 normal = mean_facing(list);
    if (length(normal) < 0.5 || dot(normalize(normal), glm::dvec3(orbit_rotation(usual)[2])) > 0.3) return usual;
    const double elevation = glm::degrees(std::asin(normalize(normal).y));
    return {usual.theta + glm::degrees(std::atan2(normal.x, normal.z)), std::clamp(usual.phi - elevation, 40.0, 140.0)};
}

Settings first_frame_of(Settings settings) {
    settings.time = settings.time_of(0);
    settings.frames = settings.turntable = 0;
    return settings;
}

} // namespace

Bounds sequence_bounds(DrawList& list, const Settings& settings) {
    Bounds all;
    visit_sequence(list, settings, [&](const glm::dvec3& point) { all.add(point); });
    return all;
}

Framing::Framing(DrawList& list, const Settings& settings) : settings_(settings) {
    if (settings.camera) camera_ = &choose_named(list.scene(), list.scene().cameras, "camera", *settings.camera);
    if (!camera_) orbit_ = settings.orbit ? *settings.orbit : default_orbit(list);
    if (const auto& target = settings.target) {
        target_ = glm::dvec3((*target)[0], (*target)[1], (*target)[2]) - list.origin();
    } else if (!camera_ || settings.turntable > 0) {
        if (const Bounds all = sequence_bounds(list, settings); !all.empty()) target_ = all.centre();
    }
    if (!camera_ && !orbit_.radius) orbit_.radius = fitting_radius(list);
}

glm::dvec2 Framing::half_extent(const Camera* camera) const {
    const double fov = camera && !settings_.fov ? camera->vertical_fov : glm::radians(settings_.fov.value_or(45));
    const bool orthographic = camera && camera->orthographic_height;
    double height = orthographic ? *camera->orthographic_height / 2 : std::tan(fov / 2);
    if (camera && camera->aspect_ratio && (orthographic || !settings_.fov))
        height *= std::max(1.0, *camera->aspect_ratio * settings_.size.height / settings_.size.width);
    return {height * settings_.size.width / settings_.size.height, height};
}

double Framing::fitting_radius(DrawList& list) const {
    constexpr double filled_share = 0.88;
    const glm::dmat3 axes(orbit_rotation(orbit_));
    const glm::dvec2 slope = half_extent(nullptr) * filled_share;
    // A point p is inside a side of the view when the radius is at least dot(p, side). The last entry keeps the eye
    // clear of a model that points at it.
    std::array sides{axes[2] + axes[0] / slope.x, axes[2] - axes[0] / slope.x, axes[2] + axes[1] / slope.y,
                     axes[2] - axes[1] / slope.y, axes[2] * 1.25};
    const auto level_length = [](const glm::dvec3& vector) { return length(glm::dvec2(vector.x, vector.z)); };
    // On a turntable, each point comes round to where it is nearest to each side.
    const bool turns = settings_.turntable > 0;
    for (glm::dvec3& side : sides)
        if (turns) side = {level_length(side), side.y, 0};
    double radius = 0;
    visit_sequence(list, settings_, [&](const glm::dvec3& point) {
        glm::dvec3 p = point - target_;
        if (turns) p = {level_length(p), p.y, 0};
        const double needed =
            std::max({dot(p, sides[0]), dot(p, sides[1]), dot(p, sides[2]), dot(p, sides[3]), dot(p, sides[4])});
        if (needed > radius) radius = needed;
    });
    return radius > 0 ? radius : 1;
}

glm::dmat4 Framing::placement(const DrawList& list, int frame) const {
    const double turn = settings_.turntable > 0 ? 360.0 * (frame % settings_.turntable) / settings_.turntable : 0;
    const glm::dmat4 at_target = translate(glm::dmat4(1), target_);
    if (!camera_)
        return translate(at_target * orbit_rotation({orbit_.theta + turn, orbit_.phi}),
                         {0, 0, orbit_.radius.value_or(0)});
    glm::dmat4 placed = rigid_placement(list.placement(camera_->node));
    const glm::dvec3 eye(placed[3]);
    if (settings_.target && eye != target_) placed = facing(eye, target_ - eye);
    return turn == 0 ? placed : at_target * orbit_rotation({turn, 90}) * inverse(at_target) * placed;
}

Viewpoint Framing::viewpoint(const DrawList& list, int frame) const {
    const Camera* camera = camera_ ? &list.pose().animated(*camera_) : nullptr;
    Viewpoint viewpoint{placement(list, frame), camera && camera->orthographic_height, half_extent(camera)};
    Bounds bounds = list.bounds();
    // Users' shaders may move vertices, or make them from nothing.
    const bool has_draw_pass =
        std::ranges::any_of(list.scene().passes, [](const UserPass& pass) { return pass.geometry.has_value(); });
    if (!bounds.empty() && (has_draw_pass || has_user_materials(list.scene())))
        bounds = {bounds.least - bounds.radius(), bounds.most + bounds.radius()};
    if (bounds.empty() && has_draw_pass) std::tie(viewpoint.near_plane, viewpoint.far_plane) = std::pair(0.1, 1000.0);
    viewpoint.fit_depth(bounds);
    if (!viewpoint.orthographic) viewpoint.near_plane = near_plane_for(list, viewpoint);
    if (camera) {
        viewpoint.far_plane = camera->far_plane.value_or(viewpoint.far_plane);
        viewpoint.near_plane = camera->near_plane.value_or(std::min(viewpoint.near_plane, viewpoint.far_plane * 0.99));
        if (viewpoint.far_plane <= viewpoint.near_plane) viewpoint.far_plane = 2 * viewpoint.near_plane + 1;
    } else if (orbit_.radius > 0) {
        // What is looked at shows, however large its surroundings.
        if (viewpoint.near_plane < viewpoint.far_plane / 1000)
            viewpoint.near_plane = std::min(viewpoint.near_plane, *orbit_.radius / 20);
    }
    if (list.scene().conventions.left_handed) viewpoint.half_extent.x *= -1;
    viewpoint.reversed_z = list.scene().conventions.reversed_z;
    return viewpoint;
}

std::vector<FixedCamera> views_around(const Input& input, int count) {
    Settings settings = first_frame_of(input.settings);
    DrawList list(*input.scene, settings);
    Camera camera;
    if (settings.camera) {
        camera = choose_named(*input.scene, input.scene->cameras, "camera", *settings.camera);
        settings.turntable = count;
    }
    if (settings.fov && !camera.orthographic_height) {
        camera.vertical_fov = glm::radians(*settings.fov);
        camera.aspect_ratio.reset();
    }

    std::vector<FixedCamera> views;
    Orbit first;
    for (int index = 0; index < (list.all_batches().empty() ? 1 : count); ++index) {
        constexpr double from_below = 125;
        if (index > 0 && !settings.camera)
            settings.orbit = {first.theta + 360.0 * index / count, index % 2 == 1 ? from_below : first.phi,
                              first.radius};
        const Framing framing(list, settings);
        list.set_time(settings.time);
        glm::dmat4 placement = framing.viewpoint(list, index).placement;
        if (const glm::dvec3 back(placement[2]); index == 0)
            first = settings.orbit.value_or(Orbit{glm::degrees(std::atan2(back.x, back.z)),
                                                  glm::degrees(std::acos(std::clamp(back.y, -1.0, 1.0)))});
        placement[3] += glm::dvec4(list.origin(), 0);
        views.push_back({camera, placement});
    }
    return views;
}

std::vector<Input> inputs_from_views(const Input& input, const std::vector<FixedCamera>& views, Size size) {
    const auto scene = std::make_shared<Scene>(*input.scene);
    scene->cameras = {};
    Settings settings = first_frame_of(input.settings);
    settings.size = size;
    settings.orbit.reset();
    settings.target.reset();
    settings.fov.reset();
    std::vector<Input> inputs;
    for (const FixedCamera& view : views) {
        Camera camera = view.camera;
        camera.name.clear();
        camera.node = scene->nodes.add({.matrix = view.placement});
        settings.camera = std::to_string(scene->cameras.add(std::move(camera)).index);
        inputs.push_back({scene, settings, input.files});
    }
    return inputs;
}

} // namespace frameproof
