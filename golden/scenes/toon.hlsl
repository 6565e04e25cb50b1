// Bands of light with a dark outline, on a surface that swells with time.

cbuffer Automatic {
    float4x4 world;
    float4x4 view_projection;
    float3 eye;
    float3 light_direction;
    float time;
};

cbuffer Style {
    float bands;
    float3 lit_color;
    float3 shade_color;
    float swell;
};

Texture2D grain;
SamplerState grain_sampler;

struct Surface {
    float4 clip_position : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

Surface vertex_main(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {
    const float3 swollen = position + normal * swell * sin(9 * position.y + 2 * time);
    Surface surface;
    surface.position = mul(world, float4(swollen, 1)).xyz;
    surface.clip_position = mul(view_projection, float4(surface.position, 1));
    surface.normal = mul(world, float4(normal, 0)).xyz;
    surface.uv = uv;
    return surface;
}

float4 pixel_main(Surface surface) : SV_Target {
    const float3 normal = normalize(surface.normal);
    const float roughened = 0.12 * (grain.Sample(grain_sampler, surface.uv).r - 0.5);
    const float light = saturate(0.5 - 0.5 * dot(normal, light_direction) + roughened);
    const float band = min(floor(light * bands), bands - 1) / (bands - 1);
    const float outline = smoothstep(0.18, 0.28, dot(normal, normalize(eye - surface.position)));
    return float4(lerp(shade_color, lit_color, band * band) * lerp(0.1, 1, outline), 1);
}
