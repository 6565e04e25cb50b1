// The light that surrounds the scene: ENVIRONMENT_MAPS from a file, ENVIRONMENT_STUDIO, or none.

float3 to_environment(float3 d) {
    float2 turn = view.environment_turn;
    return float3(turn.x * d.x - turn.y * d.z, d.y, turn.y * d.x + turn.x * d.z);
}

float3 from_environment(float3 d) {
    float2 turn = view.environment_turn;
    return float3(turn.x * d.x + turn.y * d.z, d.y, turn.x * d.z - turn.y * d.x);
}

#if defined(ENVIRONMENT_MAPS)

Texture2D panorama;
SamplerState panorama_sampler;

float3 panorama_radiance(float3 d) {
    float2 at = float2(atan2(d.z, d.x) / (2 * pi) + 0.5, atan2(length(d.xz), d.y) / pi);
    return panorama.SampleLevel(panorama_sampler, at, 0).rgb;
}

TextureCube radiance_map;
TextureCube irradiance_map;

float3 blurred_light(float3 direction, float roughness) {
    return radiance_map.SampleLevel(clamp_sampler, direction, 5 * roughness * (1.7 - 0.7 * roughness)).rgb;
}

float3 diffuse_irradiance(float3 normal) {
    return irradiance_map.SampleLevel(clamp_sampler, normal, 0).rgb;
}

#elif defined(ENVIRONMENT_STUDIO)

// A floor, a brighter ceiling and three soft lamps. The lamps are spherical Gaussians, which blur in closed form,
// so the studio needs no texture and no preparation. +Z is towards the camera.
#ifdef PRODUCT_STUDIO
static const float studio_floor = 0.12;
static const float studio_ceiling = 0.48;
static const float3 lamp_power = float3(1.15, 0.28, 0.60);
static const float3 lamp_spread = float3(0.022, 0.06, 0.012);
#else
static const float studio_floor = 0.16;
static const float studio_ceiling = 0.62;
static const float3 lamp_power = float3(0.62, 0.20, 0.34); // key, fill, rim: irradiance / pi, facing each
static const float3 lamp_spread = float3(0.028, 0.06, 0.02);
#endif
static const float3 key_lamp = float3(-0.50, 0.66, 0.5607);
static const float3 fill_lamp = float3(0.80, 0.12, 0.5879);
static const float3 rim_lamp = float3(0.38, 0.52, -0.7650);

float3 lamp_cosines(float3 d) {
    return float3(dot(d, key_lamp), dot(d, fill_lamp), dot(d, rim_lamp));
}

float lamp_radiance(float3 direction, float3 spread) {
    float3 sharpness = 1 / spread;
    return dot(0.5 * lamp_power * sharpness, exp(sharpness * (lamp_cosines(direction) - 1)));
}

float3 blurred_light(float3 direction, float roughness) {
    float alpha = roughness * roughness;
    float lamps = lamp_radiance(direction, lamp_spread + 0.7 * alpha * alpha / (0.4 + alpha));
    float height = direction.y / (abs(direction.y) * (1 - alpha) + 0.12 + 0.88 * alpha);
    return lerp(studio_floor, studio_ceiling, 0.5 + 0.5 * height) + lamps;
}

float3 diffuse_irradiance(float3 normal) {
    float3 cosines = lamp_cosines(normal);
    float3 lit = 0.49 * (cosines + sqrt(cosines * cosines + lamp_spread));
    return lerp(studio_floor, studio_ceiling, 0.5 + 0.5 * normal.y) + dot(lamp_power, lit);
}

#else

float3 blurred_light(float3 direction, float roughness) {
    return 0;
}

float3 diffuse_irradiance(float3 normal) {
    return 0;
}

#endif

// Radiance, prefiltered for a GGX lobe.
float3 environment_radiance(float3 direction, float roughness) {
    return blurred_light(to_environment(direction), roughness) * view.environment_intensity + view.ambient;
}

// Irradiance divided by pi.
float3 environment_irradiance(float3 normal) {
    return diffuse_irradiance(to_environment(normal)) * view.environment_intensity + view.ambient;
}
