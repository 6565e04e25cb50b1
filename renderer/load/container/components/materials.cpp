#include "renderer/load/container/components/pipeline_state.h"
#include "renderer/load/container/components/shader_properties.h"

#include <cfloat>

namespace frameproof {

using namespace values;

namespace {

/// A built-in material, whose textures are still references.
struct Surface {
    void read_map(Properties& in, std::string_view name, Map map, std::string_view help) {
        if (const auto texture = in.optional(name, in.reference(Family::texture | Family::target), help))
            maps.emplace_back(map, *texture);
    }

    Material material;
    std::vector<std::pair<Map, Ref>> maps;
};

Surface read_surface(Properties& in, Shading shading) {
    Surface surface = in.shared("Surface", [&](Properties&) {
        Surface common{{.shading = shading}};
        Material& material = common.material;
        material.base_color = in.get("color", Color{}, 1, "The base or diffuse colour");
        material.base_color.a *= in.get("alpha", Float{fraction}, 1, "Multiplies the colour's alpha");
        common.read_map(in, "color_map", Map::base_color, "Multiplies the colour and its alpha");
        common.read_map(in, "alpha_map", Map::opacity, "Its red multiplies alpha");
        material.alpha_cutoff = in.optional("alpha_cutoff", Float{fraction}, "Discards the pixels of lower alpha");
        material.casts_shadow = in.get("casts_shadow", Flag{}, true, "Blended materials never do");
        material.fogged = in.get("fogged", Flag{}, true, "Whether fog covers it");
        return common;
    });
    read_pipeline_state(in, surface.material);
    return surface;
}

Surface read_lit_surface(Properties& in, Shading shading) {
    Surface surface = read_surface(in, shading);
    return in.shared("Lit surface", [&](Properties&) {
        surface.material.emissive =
            in.get("emissive", Color{.most = FLT_MAX}, 0, "Its own light. Numbers may exceed 1");
        surface.read_map(in, "emissive_map", Map::emissive, "Multiplies `emissive`");
        surface.read_map(in, "normal_map", Map::normal, "In tangent space, with +Y up");
        surface.material.normal_scale = in.get("normal_scale", Float{}, 1, "Scales the slopes of the normal map");
        surface.read_map(in, "occlusion_map", Map::occlusion, "Its red darkens ambient and environment light");
        return surface;
    });
}

Recipe surface_recipe(const Surface& surface) {
    return [surface](Assembly& assembly) -> Product {
        Material material = surface.material;
        for (const auto& [map, texture] : surface.maps) material.maps[map] = assembly.texture(texture);
        return assembly.scene.materials.add(std::move(material));
    };
}

} // namespace

Recipe pbr_recipe(Properties& in) {
    const Float share{fraction};
    Surface surface = read_lit_surface(in, Shading::metallic_roughness);
    Material& material = surface.material;
    material.metallic = in.get("metallic", share, 0, "1 for bare metal");
    material.roughness = in.get("roughness", share, 0.5, "0 for a mirror");
    surface.read_map(in, "metallic_roughness_map", Map::metallic_roughness, "Green is roughness, and blue metallic");
    material.ior = in.get("ior", Float{{1, 10}}, 1.5, "The index of refraction");
    material.specular = in.get("specular", share, 1, "Scales the reflection of what is not metal");
    material.clearcoat = in.get("clearcoat", share, 0, "A layer of varnish");
    material.clearcoat_roughness = in.get("clearcoat_roughness", share, 0, "Of the varnish");
    material.sheen_color = in.get("sheen_color", Color{}, 0, "The glow of cloth at grazing angles");
    material.sheen_roughness = in.get("sheen_roughness", share, 0, "Of the sheen");
    material.transmission = in.get("transmission", share, 0, "The light that passes through, as in glass");
    material.thickness = in.get("thickness", Float{not_negative}, 0, "Above 0, transmitted light is refracted");
    material.iridescence = in.get("iridescence", share, 0, "A thin film of 400 nm");
    return surface_recipe(surface);
}

Recipe blinn_phong_recipe(Properties& in) {
    Surface surface = read_lit_surface(in, Shading::blinn_phong);
    surface.material.specular_color = in.get("specular", Color{.most = 16}, 0, "The colour of highlights");
    surface.read_map(in, "specular_map", Map::specular_color, "Multiplies `specular`");
    surface.material.shininess = in.get("shininess", Float{positive}, 32, "Higher makes highlights smaller");
    return surface_recipe(surface);
}

Recipe unlit_recipe(Properties& in) {
    return surface_recipe(read_surface(in, Shading::unlit));
}

Recipe custom_recipe(Properties& in) {
    const ShaderProperties shader = read_shader(in);
    const StageProperties stages = read_stages(in);
    Material stateful{.shaders = MaterialShaders{}};
    read_pipeline_state(in, stateful);
    return [=](Assembly& assembly) -> Product {
        Material material = stateful;
        material.shaders = {stages.geometry_shaders(assembly, shader),
                            shader.code(assembly, shader.shader, stages.pixel_entry), shader.bindings(assembly)};
        return assembly.scene.materials.add(std::move(material));
    };
}

} // namespace frameproof
