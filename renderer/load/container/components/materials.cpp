#include "renderer/load/container/components/materials.h"

#include "renderer/core/format.h"
#include "renderer/load/container/components/shader_properties.h"

#include <algorithm>
#include <cfloat>

namespace frameproof {

using namespace values;

namespace {

constexpr std::string_view blend_preset_names[] = {"none", "over", "premultiplied", "additive", "multiply"};

std::optional<Blend> blend_preset(size_t index) {
    using enum BlendFactor;
    constexpr BlendEquation keep_alpha{zero, one};
    constexpr std::optional<Blend> presets[] = {std::nullopt, Blend{}, Blend{{one, inv_src_alpha}},
                                                Blend{{src_alpha, one}, keep_alpha},
                                                Blend{{dest_color, zero}, keep_alpha}};
    static_assert(std::size(presets) == std::size(blend_preset_names));
    return presets[index];
}

Blend read_blend_equations(Properties& in) {
    static constexpr std::string_view operations[] = {"add", "subtract", "reverse_subtract", "min", "max"};
    static constexpr std::string_view factors[] = {"zero",
                                                   "one",
                                                   "src_color",
                                                   "inv_src_color",
                                                   "src_alpha",
                                                   "inv_src_alpha",
                                                   "dest_alpha",
                                                   "inv_dest_alpha",
                                                   "dest_color",
                                                   "inv_dest_color",
                                                   "src_alpha_saturate",
                                                   "constant",
                                                   "inv_constant",
                                                   "src1_color",
                                                   "inv_src1_color",
                                                   "src1_alpha",
                                                   "inv_src1_alpha"};
    const Choice<BlendFactor> factor{factors};
    const Choice<BlendOp> operation{operations};
    return {{in.get("source", factor, "src_alpha", "Multiplies the new colour. `src1` is SV_Target1 of your shader"),
             in.get("destination", factor, "inv_src_alpha", "Multiplies the colour that is there"),
             in.get("op", operation, "add", "Combines the two. `min` and `max` ignore the factors")},
            {in.get("alpha_source", factor, "one", "The same for alpha; a colour factor stands for its alpha"),
             in.get("alpha_destination", factor, "inv_src_alpha", "The same for alpha"),
             in.get("alpha_op", operation, "add", "The same for alpha")}};
}

StencilFace read_stencil_face(Properties& in) {
    static constexpr std::string_view operations[] = {
        "keep", "zero", "replace", "increment_clamp", "decrement_clamp", "invert", "increment", "decrement"};
    const Choice<StencilOp> operation{operations};
    return {
        in.get("compare", Choice<Compare>{compare_names}, "always", "Passes if `reference` compares so to the buffer"),
        in.get("pass", operation, "keep", "When the stencil and depth tests pass"),
        in.get("fail", operation, "keep", "When the stencil test fails"),
        in.get("depth_fail", operation, "keep", "When only the depth test fails")};
}

Stencil read_stencil(Properties& in) {
    const Scalar<uint8_t> byte{{0, 255}};
    const StencilFace front = read_stencil_face(in);
    return {
        front,
        in.optional("back", Record("Stencil face", read_stencil_face), "For back faces; by default as for front ones")
            .value_or(front),
        in.get("reference", byte, 0, "The value that is compared, and that `replace` writes"),
        in.get("read_mask", byte, 255, "The bits that are compared"),
        in.get("write_mask", byte, 255, "The bits that are written")};
}

struct ChannelMask {
    static uint8_t read(const Field& field) {
        uint8_t mask = 0;
        if (field.text() == "none") return mask;
        if (field.text().empty() || field.text().find_first_not_of("rgba") != std::string::npos)
            field.fail(format_text("expected some of the letters 'rgba', or 'none', found '{}'", field.text()));
        for (const char letter : field.text()) mask |= static_cast<uint8_t>(1 << std::string_view("rgba").find(letter));
        return mask;
    }
    static Syntax syntax() {
        return {"letters of `rgba`, or `none`", Json::Object{{"type", "string"}, {"pattern", "^([rgba]+|none)$"}},
                Syntax::Form::text};
    }
};

} // namespace

std::optional<Blend> BlendValue::read(const Field& field) {
    if (field.is<std::string>()) return blend_preset(field.choice(blend_preset_names));
    return Record("Blend", read_blend_equations).read(field);
}

Syntax BlendValue::syntax() {
    const Syntax presets = choice_syntax(blend_preset_names);
    Syntax both = Record("Blend", read_blend_equations).syntax();
    both.schema = schema_any_of({presets.schema, both.schema});
    both.label = presets.label + ", or " + both.label;
    return both;
}

void read_pipeline_state(Properties& in, Material& material) {
    static constexpr std::string_view culls[] = {"none", "front", "back"};
    static constexpr std::string_view fills[] = {"solid", "wireframe"};
    const bool translucent = material.base_color.a < 1 && !material.alpha_cutoff;
    material.state = in.shared("Pipeline state", [&](Properties&) {
        RenderState state;
        state.cull = in.get("cull", Choice<Cull>{culls}, "back", "The faces that are not drawn");
        state.wireframe = in.get("fill", Choice<bool>{fills}, "solid", "Whole triangles, or their edges");
        state.depth_compare = in.optional(
            "depth_compare", Choice<Compare>{compare_names},
            "By default `less_equal`, or with reversed Z `greater_equal`. `always` turns the depth test off");
        const auto depth_write = in.optional("depth_write", Flag{}, "By default true, unless it is blended");
        state.stencil = in.optional("stencil", Record("Stencil", read_stencil), "The buffer starts each frame at 0");
        state.blend = in.optional("blend", BlendValue{},
                                  "In linear light. By default `over` for a colour with alpha below 1 and no "
                                  "`alpha_cutoff`, otherwise `none`")
                          .value_or(translucent ? std::optional(Blend{}) : std::nullopt);
        in.check(material.shaders || !state.blend || !state.blend->is_dual_source(), "blend",
                 "the src1 factors need a custom material whose pixel shader writes SV_Target1");
        material.blend_constant = in.get("blend_constant", Color{}, 1, "For the factors `constant` and `inv_constant`");
        state.write_mask = in.get("write_mask", ChannelMask{}, "rgba", "The channels that are written");
        state.depth_write = depth_write.value_or(!state.blend);
        material.layer = in.get("layer", Integer{{-1000, 1000}}, 0,
                                "Lower layers are drawn first. Within one: opaque, alpha-tested, then blended from "
                                "back to front");
        return state;
    });
}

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
        // An unlit surface may be a lamp, whose colour is its light.
        material.base_color =
            in.get("color", Color{.most = shading == Shading::unlit ? 16.0F : 1.0F}, 1, "The base or diffuse colour");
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
