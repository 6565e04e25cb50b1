#include "renderer/load/container/components/materials.h"
#include "renderer/load/container/components/placement.h"
#include "renderer/scene/shapes.h"

#include <cmath>

namespace frameproof {

using namespace values;

namespace {

struct BeanSurface {
    /// A copy of m_lpMaterial, or else `plain`, with the texture as its colour map.
    [[nodiscard]] Id<Material> build(Assembly& assembly, const Material& plain, const Sampler& sampler) const {
        Material made = material ? assembly.scene.materials[assembly.material(*material)] : plain;
        if (texture) made.maps[Map::base_color] = assembly.texture(*texture);
        if (file) {
            Texture loaded = assembly.texture_file(*file);
            loaded.sampler = sampler;
            made.maps[Map::base_color] = {assembly.scene.textures.add(loaded)};
        }
        return assembly.scene.materials.add(std::move(made));
    }

    std::optional<FileName> file;
    std::optional<Ref> texture;
    std::optional<Ref> material;
};

BeanSurface read_bean_surface(Properties& in) {
    BeanSurface surface{
        in.optional("m_strTexturePath", File{}, "An image, relative to the scene file"),
        in.optional("m_lpTexture", in.reference(Family::texture), "In place of `m_strTexturePath`"),
        in.optional("m_lpMaterial", in.reference(Family::material), "The texture becomes its colour map")};
    in.at_most_one_of({"m_strTexturePath", "m_lpTexture"});
    return surface;
}

/// A camera that stands a little above the floor of a dome, and sees as much sky as ground.
void add_camera_inside(Assembly& assembly, Id<Node> dome, double radius) {
    const glm::dmat4 aim = facing({0, radius / 100, 0}, {0, 0.1, -1});
    const Id<Node> node = assembly.scene.nodes.add({.parent = dome, .matrix = aim});
    assembly.first_camera = assembly.scene.cameras.add(
        {.name = "inside", .node = node, .vertical_fov = glm::radians(60.0), .near_plane = radius / 1000});
}

} // namespace

Recipe bean_view_recipe(Properties& in) {
    const ListOf objects(in.reference(Family::object));
    const auto models = in.get("m_lpModels", objects, Json::Array{}, "Any objects, cameras and fog among them");
    const auto lights = in.get("m_lpLights", objects, Json::Array{}, "Its lights");
    return [=, placement = read_placement(in)](Assembly& assembly) -> Product {
        auto prefab = placement.prefab();
        for (const auto* list : {&models, &lights})
            for (const Ref child : *list) prefab->add_child(assembly.object(child));
        return prefab;
    };
}

Recipe bean_plane_recipe(Properties& in) {
    const glm::dvec2 size{in.get("m_fWidth", Number{positive}, 100, "Along X"),
                          in.get("m_fLength", Number{positive}, 100, "Along Z")};
    const float repeats = in.get("m_fRepeat", Float{positive}, 60, "Times that the texture repeats along each side");
    const BeanSurface surface = in.shared("Bean surface", read_bean_surface);
    in.will_cost(grid_cost({1, 1}));
    return [=, placement = read_placement(in)](Assembly& assembly) -> Product {
        Mesh mesh = make_plane(size, {1, 1});
        for (glm::vec2& uv : mesh.vertices.uvs[0]) uv *= repeats;
        const Material matt{.shading = Shading::blinn_phong, .specular_color = glm::vec3(0)};
        const Id<Material> material = surface.build(assembly, matt, {.anisotropy = 8});
        if (!surface.material) assembly.unlit_without_lights.push_back(material);
        return placement.prefab(assembly, std::move(mesh), material);
    };
}

Recipe bean_globe_recipe(Properties& in) {
    const double radius = in.get("m_fRadius", Number{positive}, 100, "From the centre");
    const double around = in.get("m_dAlfa", Number{{0.01, 120}}, 10, "Degrees between meridians");
    const double down = in.get("m_dBeta", Number{{0.01, 90}}, 10, "Degrees between parallels");
    const glm::ivec2 segments(std::lround(360 / around), std::lround(90 / down));
    const BeanSurface surface = in.shared("Bean surface", read_bean_surface);
    in.will_cost(grid_cost(segments + glm::ivec2(0, 2)));
    return [=, placement = read_placement(in)](Assembly& assembly) -> Product {
        const Material sky{.shading = Shading::unlit, .casts_shadow = false};
        const Id<Material> material = surface.build(assembly, sky, {.wrap_v = Wrap::clamp});
        auto prefab = placement.prefab(assembly, make_dome(radius, segments), material);
        prefab->actions.emplace_back([radius](Assembly& placing, Id<Node> dome) {
            placing.add_fallback_camera = [=](Assembly& finished) { add_camera_inside(finished, dome, radius); };
        });
        return prefab;
    };
}

Recipe bean_texture_recipe(Properties& in) {
    const FileName file = in.required("m_strTexturePath", File{}, "Relative to the scene file");
    return texture_recipe(in, [file](Assembly& assembly) { return assembly.texture_file(file); });
}

} // namespace frameproof
