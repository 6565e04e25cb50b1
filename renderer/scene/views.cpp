#include "renderer/scene/views.h"

#include "renderer/scene/choice.h"
#include "renderer/scene/framing.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

Settings first_frame_of(Settings settings) {
    settings.time = settings.time_of(0);
    settings.frames = settings.turntable = 0;
    return settings;
}

} // namespace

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
