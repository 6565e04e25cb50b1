#include "renderer/load/container/components/placement.h"

namespace frameproof {

using namespace values;

Recipe camera_recipe(Properties& in) {
    const glm::dmat4 aim = read_aim(in, Json::Array{0, 0, 5}, Json::Array{0, 0, -1});
    Camera lens;
    lens.vertical_fov = glm::radians(in.get("fov", Number{{0.01, 179}}, 45, "Vertical field of view, in degrees"));
    lens.orthographic_height =
        in.optional("orthographic_height", Number{positive}, "Makes it orthographic, with a view of this height");
    in.at_most_one_of({"fov", "orthographic_height"});
    lens.near_plane = in.optional("near", Number{positive}, "By default it fits the scene");
    lens.far_plane = in.optional("far", Number{positive}, "By default it fits the scene");
    in.check(!lens.far_plane || lens.near_plane < lens.far_plane, "far", "must be beyond 'near'");
    return [=](Assembly& assembly) -> Product {
        auto prefab = std::make_shared<Prefab>();
        prefab->node.matrix = aim;
        prefab->actions.emplace_back([lens, name = assembly.building().id](Assembly& placing, Id<Node> node) {
            Camera camera = lens;
            camera.name = name;
            camera.node = node;
            const Id<Camera> id = placing.scene.cameras.add(std::move(camera));
            if (!placing.first_camera) placing.first_camera = id;
        });
        return prefab;
    };
}

} // namespace frameproof
