// The constant buffers. C++ reads this file too, so members come in groups of 16 bytes.

#define MAP_KINDS 21

struct ViewConstants {
    float4x4 view_projection;
    float4 viewer;      // the way to the viewer from p is viewer.xyz - p * viewer.w
    float4 depth_plane; // gives 1 at the near plane and 0 at the far one; for floats, the distance along the view
    float3 eye;
    float exposure;
    float3 ambient;
    float inverse_size; // of the scene, which keeps products of lengths in the range of a float
    float3 fog_color;
    float fog_start;
    float3 background;
    float inverse_fog_range;
    float2 environment_turn; // cosine and sine
    float environment_intensity;
    float backdrop_mips;
    float4 ray_forward; // the ray through a point of clip space is forward + x * right + y * up
    float4 ray_right;
    float4 ray_up;
};

struct LightConstants {
    float4x4 to_shadow_map;
    float4 position; // w is 0 for a directional light, and xyz then the way to it
    float3 color;
    float shadow_layer; // negative when it has none
    float3 axis;
    float shadow_texel; // its width in the world: at distance 1 from a spot light
    float3 attenuation;
    float inverse_range;
    float2 cone;   // scale and offset of the cosine
    float2 fading; // scale and offset of the distance, for linear falloff
};

struct MaterialConstants {
    float4 base_color;
    float3 emissive;
    float alpha_cutoff;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float3 specular_color;
    float specular;
    float clearcoat;
    float clearcoat_roughness;
    float clearcoat_normal_scale;
    float ior;
    float3 sheen_color;
    float sheen_roughness;
    float3 absorption; // per unit of length
    float thickness;
    float2 iridescence_thickness;
    float iridescence;
    float iridescence_ior;
    float transmission;
    float shininess;
    float2 anisotropy_turn; // cosine and sine
    float4 uv_rows[2 * MAP_KINDS]; // a map's first row has w = 1 when the material has that map
    float3 diffuse_transmission_color;
    float diffuse_transmission;
    float anisotropy;
    float dispersion;
    float2 unused;
};
