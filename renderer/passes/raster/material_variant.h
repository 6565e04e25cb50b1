#pragma once

#include "renderer/compiler/shader_library.h"
#include "renderer/passes/frame/geometry.h"
#include "renderer/scene/scene.h"
#include "renderer/shaders/constants.h"

namespace frameproof {

/// The macro by which material.hlsli reads a map.
const char* map_macro(Map map);
/// Otherwise it holds data, which is never decoded from sRGB.
bool holds_color(Map map);

/// Defines the macro of each optional lobe that the material has.
void add_lobes(Macros& macros, const Material& material);

/// What a material is drawn for.
enum class Purpose : uint8_t {
    picture,  // the output channel that the settings name
    backdrop, // what transmissive materials see, in linear light
    // The share of custom materials in that, which is added after the tone map since they have none.
    custom_backdrop,
    shadow
};

/// The smallest built-in shaders that draw a material, and the textures that they read.
struct MaterialVariant {
    /// `lighting` holds the macros of the scene's lights and environment.
    MaterialVariant(const Scene& scene, const Settings& settings, const Material& material, MeshTraits mesh,
                    Purpose purpose, const Macros& lighting);

    BuiltinShader vertex{"surface.hlsl", "vertex_main", ShaderStage::vertex};
    std::optional<BuiltinShader> pixel;

    struct MapTexture {
        Id<Texture> texture;
        bool is_color = false;

        bool operator==(const MapTexture&) const = default;
    };
    std::vector<MapTexture> textures; // map0, map1, ...
    std::vector<Sampler> samplers;    // sampler0, sampler1, ...
};

hlsl::MaterialConstants material_constants(const Material& material, double time);

/// Gives one pixel shader to the variants that take the same samples, and differ only in the maps that those feed and
/// in having a clear coat. It draws the same pixels as each of theirs, a little more slowly, and is compiled once.
void merge_variants(std::span<MaterialVariant> variants);

} // namespace frameproof
