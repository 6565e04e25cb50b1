// Reads a material at one pixel. Each map that it has is a macro that samples it, such as
// BASE_COLOR_MAP = map0.Sample(sampler0, pixel.uv0).

#ifdef RAY_TRACING
#include "material_table.hlsli"
#else
cbuffer Material { MaterialConstants material; }

Texture2D map0, map1, map2, map3, map4, map5, map6, map7, map8, map9, map10, map11, map12, map13, map14, map15, map16,
    map17, map18, map19, map20;
SamplerState sampler0, sampler1, sampler2, sampler3, sampler4, sampler5, sampler6, sampler7, sampler8, sampler9,
    sampler10, sampler11, sampler12, sampler13, sampler14, sampler15, sampler16, sampler17;
#endif

float2 transform_uv(float2 uv, float4 row0, float4 row1) {
    return float2(dot(row0.xy, uv) + row0.z, dot(row1.xy, uv) + row1.z);
}

// For a shader that several materials share; see merge_variants.
bool has_map(int kind) {
    return material.uv_rows[2 * kind].w > 0;
}

struct Surface {
    float3 position;
    float3 to_viewer;
    float3 geometric_normal; // like the other normals, on the side that is seen
    float3 normal;
    float3 color;
    float3 emissive;
    float3 occlusion;
    float metallic;
    float roughness;
    float3 specular_color;
    float specular;
    float clearcoat;
    float clearcoat_roughness;
    float3 clearcoat_normal;
    float3 sheen_color;
    float sheen_roughness;
    float transmission;
    float thickness; // in the world
    float iridescence;
    float film_thickness;
    float anisotropy;
    float3 anisotropy_direction;
    float diffuse_transmission;
    float3 diffuse_transmission_color;
};

// The one being read. vkd3d takes far longer to compile a shader that copies it in and out of each function.
static Surface surface;

float4 read_base_color(Pixel pixel) {
    float4 color = material.base_color;
#ifdef HAS_COLOR
    color *= pixel.color;
#endif
#ifdef BASE_COLOR_MAP
    color *= BASE_COLOR_MAP;
#endif
#ifdef OPACITY_MAP
    color.a *= OPACITY_MAP.r;
#endif
    return color;
}

#ifdef NORMAL_UV
float3 mapped_normal(Pixel pixel, float3 normal, float side, float3 texel, float scale) {
#ifdef HAS_TANGENT
    float3 tangent = unit(pixel.tangent.xyz);
    float3 bitangent = cross(normal * side, tangent) * (pixel.tangent.w < 0 ? -1 : 1);
#else
    // The directions in which u grows and v shrinks, from how they change across the screen.
    float2 uv_x = ddx(NORMAL_UV);
    float2 uv_y = ddy(NORMAL_UV);
    float3 along_x = ddx(pixel.position.xyz) * view.inverse_size;
    float3 along_y = ddy(pixel.position.xyz) * view.inverse_size;
    float orientation = uv_x.x * uv_y.y - uv_y.x * uv_x.y < 0 ? -1 : 1;
    float3 along_u = (along_x * uv_y.y - along_y * uv_x.y) * orientation;
    float3 along_v = (along_y * uv_x.x - along_x * uv_y.x) * orientation;
    float3 tangent = unit(along_u - normal * dot(normal, along_u));
    float3 bitangent = cross(normal, tangent);
    bitangent *= dot(bitangent, along_v) > 0 ? -1 : 1;
#endif
    float3 local = texel * 2 - 1;
    return unit((tangent * local.x + bitangent * local.y) * (scale * side) + normal * local.z);
}
#endif

void read_normals(Pixel pixel, bool is_front) {
    float side = is_front ? 1 : -1;
#ifdef HAS_NORMAL
    float3 normal = unit(pixel.normal) * side;
#else
    float3 normal = unit(cross(ddy(surface.position) * view.inverse_size, ddx(surface.position) * view.inverse_size));
#ifdef LEFT_HANDED
    normal = -normal;
#endif
#endif
    surface.geometric_normal = surface.normal = surface.clearcoat_normal = normal;
#ifdef NORMAL_MAP
    surface.normal = mapped_normal(pixel, normal, side, NORMAL_MAP.rgb, material.normal_scale);
#endif
#ifdef CLEARCOAT_NORMAL_MAP
    surface.clearcoat_normal = mapped_normal(pixel, normal, side, CLEARCOAT_NORMAL_MAP.rgb, material.clearcoat_normal_scale);
#endif
#ifdef HAS_NORMAL_MAP
    surface.normal = HAS_NORMAL_MAP ? surface.normal : normal;
#endif
#ifdef HAS_CLEARCOAT_NORMAL_MAP
    surface.clearcoat_normal = HAS_CLEARCOAT_NORMAL_MAP ? surface.clearcoat_normal : normal;
#endif
}

void read_base_layer(Pixel pixel) {
    surface.emissive = material.emissive;
    surface.occlusion = 1;
    surface.metallic = material.metallic;
    surface.roughness = material.roughness;
    surface.specular_color = material.specular_color;
    surface.specular = material.specular;
#ifdef EMISSIVE_MAP
    surface.emissive *= EMISSIVE_MAP.rgb;
#endif
#ifdef OCCLUSION_MAP
    surface.occlusion = lerp(1, OCCLUSION_MAP.r, material.occlusion_strength);
#endif
#ifdef METALLIC_ROUGHNESS_MAP
    float4 metallic_roughness = METALLIC_ROUGHNESS_MAP;
    surface.metallic *= metallic_roughness.b;
    surface.roughness *= metallic_roughness.g;
#endif
#ifdef SPECULAR_GLOSSINESS_MAP
    float4 specular_glossiness = SPECULAR_GLOSSINESS_MAP;
    surface.specular_color *= specular_glossiness.rgb;
    surface.roughness = 1 - (1 - surface.roughness) * specular_glossiness.a;
#endif
#ifdef SPECULAR_MAP
    surface.specular *= SPECULAR_MAP.a;
#endif
#ifdef SPECULAR_COLOR_MAP
    surface.specular_color *= SPECULAR_COLOR_MAP.rgb;
#endif
}

void read_upper_layers(Pixel pixel) {
    surface.clearcoat = material.clearcoat;
    surface.clearcoat_roughness = material.clearcoat_roughness;
    surface.sheen_color = material.sheen_color;
    surface.sheen_roughness = material.sheen_roughness;
    surface.transmission = material.transmission;
    surface.thickness = material.thickness * pixel.position.w;
    surface.iridescence = material.iridescence;
    surface.film_thickness = material.iridescence_thickness.y;
#ifdef CLEARCOAT_MAP
    surface.clearcoat *= CLEARCOAT_MAP.r;
#endif
#ifdef CLEARCOAT_ROUGHNESS_MAP
    surface.clearcoat_roughness *= CLEARCOAT_ROUGHNESS_MAP.g;
#endif
#ifdef SHEEN_COLOR_MAP
    surface.sheen_color *= SHEEN_COLOR_MAP.rgb;
#endif
#ifdef SHEEN_ROUGHNESS_MAP
    surface.sheen_roughness *= SHEEN_ROUGHNESS_MAP.a;
#endif
#ifdef TRANSMISSION_MAP
    surface.transmission *= TRANSMISSION_MAP.r;
#endif
#ifdef THICKNESS_MAP
    surface.thickness *= THICKNESS_MAP.g;
#endif
#ifdef IRIDESCENCE_MAP
    surface.iridescence *= IRIDESCENCE_MAP.r;
#endif
#ifdef IRIDESCENCE_THICKNESS_MAP
    surface.film_thickness = lerp(material.iridescence_thickness.x, surface.film_thickness, IRIDESCENCE_THICKNESS_MAP.g);
#endif
}

#ifdef ANISOTROPY
void read_anisotropy(Pixel pixel, bool is_front) {
    float3 texel = float3(1, 0.5, 1);
#ifdef ANISOTROPY_MAP
    texel = ANISOTROPY_MAP.rgb;
#endif
    float2 direction = texel.xy * 2 - 1;
    direction = direction.x * material.anisotropy_turn + direction.y * float2(-material.anisotropy_turn.y, material.anisotropy_turn.x);
    surface.anisotropy_direction = mapped_normal(pixel, surface.geometric_normal, is_front ? 1 : -1, float3(direction, 0) * 0.5 + 0.5, 1);
    surface.anisotropy = material.anisotropy * texel.z;
}
#endif

#ifdef DIFFUSE_TRANSMISSION
void read_diffuse_transmission(Pixel pixel) {
    surface.diffuse_transmission = material.diffuse_transmission;
    surface.diffuse_transmission_color = material.diffuse_transmission_color * exp(-material.absorption * surface.thickness);
#ifdef DIFFUSE_TRANSMISSION_MAP
    surface.diffuse_transmission *= DIFFUSE_TRANSMISSION_MAP.a;
#endif
#ifdef DIFFUSE_TRANSMISSION_COLOR_MAP
    surface.diffuse_transmission_color *= DIFFUSE_TRANSMISSION_COLOR_MAP.rgb;
#endif
}
#endif

void read_surface(Pixel pixel, bool is_front, float3 color) {
    surface = (Surface)0;
    surface.position = pixel.position.xyz;
    surface.to_viewer = unit((view.viewer.xyz - surface.position * view.viewer.w) * view.inverse_size);
    surface.color = color;
    read_normals(pixel, is_front);
    read_base_layer(pixel);
    read_upper_layers(pixel);
#ifdef ANISOTROPY
    read_anisotropy(pixel, is_front);
#endif
#ifdef DIFFUSE_TRANSMISSION
    read_diffuse_transmission(pixel);
#endif
}
