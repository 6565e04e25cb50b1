#include "renderer/load/container/components/registry.h"

namespace frameproof {

// The builders, by the file that defines them.
using BuilderFunction = std::remove_pointer_t<Builder>;
// NOLINTBEGIN(readability-redundant-declaration): only a unity build has seen them already
BuilderFunction plane_recipe, box_recipe, sphere_recipe, hemisphere_recipe, cylinder_recipe, torus_recipe, mesh_recipe;
BuilderFunction hills_recipe, water_recipe;
BuilderFunction model_recipe;
BuilderFunction group_recipe, instances_recipe, copies_recipe;
BuilderFunction ambient_light_recipe, directional_light_recipe, point_light_recipe, spot_light_recipe, fog_recipe;
BuilderFunction camera_recipe;
BuilderFunction pbr_recipe, blinn_phong_recipe, unlit_recipe, custom_recipe;
BuilderFunction image_recipe, checker_recipe, gradient_recipe, noise_recipe, bumps_recipe, fence_recipe;
BuilderFunction fullscreen_pass_recipe, draw_pass_recipe, compute_pass_recipe;
BuilderFunction target_recipe, buffer_recipe;
BuilderFunction conventions_recipe, constants_recipe;
BuilderFunction bean_view_recipe, bean_plane_recipe, bean_globe_recipe, bean_texture_recipe;
// NOLINTEND(readability-redundant-declaration)

std::span<const ComponentType> component_types() {
    using enum Family;
    static constexpr ComponentType types[] = {
        {"plane", object, plane_recipe, "A rectangle or grid in the XZ plane, facing +Y"},
        {"box", object, box_recipe, "A box. Each face shows the whole texture"},
        {"sphere", object, sphere_recipe, "A sphere, with an equirectangular texture"},
        {"hemisphere", object, hemisphere_recipe, "The upper half of a sphere, open below"},
        {"cylinder", object, cylinder_recipe, "A cylinder or cone along Y"},
        {"torus", object, torus_recipe, "A ring around Y"},
        {"hills", object, hills_recipe, "Seeded, rolling ground"},
        {"water", object, water_recipe,
         "A surface that follows the damped wave equation, on a fixed step, with seeded drops and a fixed rim"},
        {"mesh", object, mesh_recipe, "Inline vertices and indices. Front faces wind counter-clockwise"},
        {"model", object, model_recipe, "A model in any format, with its materials, lights and cameras"},
        {"group", object, group_recipe, "Places other objects together. An object may be in any number of groups"},
        {"instances", object, instances_recipe,
         "Many copies of a rigid object, in one draw call for each of its parts"},
        {"copies", object, copies_recipe, "Many copies of any object, each culled, sorted and animated on its own"},

        {"ambient_light", object, ambient_light_recipe, "Light from everywhere. Several add up"},
        {"directional_light", object, directional_light_recipe, "Parallel light, as from the sun"},
        {"point_light", object, point_light_recipe, "Light from a point, in all directions"},
        {"spot_light", object, spot_light_recipe, "A cone of light from a point"},
        {"fog", object, fog_recipe,
         "`lerp(lit, color, saturate((distance - start) / range))`, after the tone map and in linear light"},
        {"camera", object, camera_recipe, "A view. `--camera` chooses one by its id; the first is the default"},

        {"fullscreen_pass", object, fullscreen_pass_recipe, "Runs a pixel shader over targets or the picture"},
        {"compute_pass", object, compute_pass_recipe, "Runs a compute shader"},
        {"draw_pass", object, draw_pass_recipe,
         "Draws a mesh, or a number of vertices, with your shaders into your targets"},
        {"conventions", object, conventions_recipe, "The conventions of the engine that the scene's shaders come from"},
        {"constants", object, constants_recipe, "Values for every shader that declares a constant of their name"},

        {"pbr", material, pbr_recipe, "glTF's physically based material"},
        {"blinn_phong", material, blinn_phong_recipe,
         "`emissive + ambient * color + light * (color * N.L + specular * (N.H)^shininess)`"},
        {"unlit", material, unlit_recipe, "A colour that no light changes"},
        {"custom", material, custom_recipe,
         "Your shaders, from vertex to pixel. Its output is linear, with no tone map or fog, and it casts no shadow"},

        {"image", texture, image_recipe, "A PNG, JPEG, WebP, BMP, TGA, KTX2, DDS, Radiance or EXR file"},
        {"checker", texture, checker_recipe, "Squares of two colours"},
        {"gradient", texture, gradient_recipe, "Colours from top to bottom"},
        {"noise", texture, noise_recipe, "Seeded fractal noise that tiles"},
        {"bumps", texture, bumps_recipe, "A normal map of seeded fractal noise that tiles"},
        {"fence", texture, fence_recipe, "Diagonal wire in a frame, with holes of alpha 0"},

        {"target", target, target_recipe, "A texture that passes write, and that passes and materials read"},
        {"buffer", buffer, buffer_recipe, "A structured, raw, typed or constant buffer, as the shader declares it"},

        {"GView", object, bean_view_recipe, "Bean class: a group of models and lights"},
        {"GPlane", object, bean_plane_recipe, "Bean class: textured ground. It is unlit in a scene without lights"},
        {"GGlobe", object, bean_globe_recipe,
         "Bean class: a sky dome, an unlit hemisphere that faces inwards. A scene with no camera is seen from inside"},
        {"GTexture", texture, bean_texture_recipe, "Bean class: an image file"},
        {"GMaterial", material, blinn_phong_recipe, "Bean class"},
        {"GDirectionalLight", object, directional_light_recipe, "Bean class"},
        {"GPointLight", object, point_light_recipe, "Bean class"},
        {"GSpotLight", object, spot_light_recipe, "Bean class"},
    };
    return types;
}

} // namespace frameproof
