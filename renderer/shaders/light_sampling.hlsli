// Draws directions towards the environment and the punctual lights.

#include "environment.hlsli"
#ifdef LIGHT_COUNT
#include "lights.hlsli"
#endif

// Light along one shadow ray, if nothing is in the way.
struct LightCandidate {
    float3 direction;
    float extent;
    float3 light;
    bool is_punctual;
};

// Several candidates share one shadow ray: each is kept in proportion to its brightness, and stands for them all.
struct Reservoir {
    LightCandidate kept;
    float total;
    float u;
};

void offer(inout Reservoir reservoir, LightCandidate candidate) {
    float weight = brightness(candidate.light);
    if (weight > 0 && weight < far_away) {
        reservoir.total += weight;
        if (choose(reservoir.u, weight / reservoir.total)) reservoir.kept = candidate;
    }
}

LightCandidate chosen_candidate(Reservoir reservoir) {
    reservoir.kept.light *= reservoir.total / max(brightness(reservoir.kept.light), 1e-30);
    return reservoir.kept;
}

// The environment's radiance, and in w about the density with which it is sampled there. Multiple importance sampling
// needs no more than that both strategies use the same number.
#if defined(ENVIRONMENT_MAPS)

Buffer<float4> environment_cells; // see median_cut.h

float4 environment_towards(float3 direction) {
    float3 light = panorama_radiance(to_environment(direction));
    return float4(light * view.environment_intensity,
                  max(brightness(light) - trace.environment_threshold, 0) * trace.environment_inverse_integral);
}

// Returns the direction in the environment's own frame, and in w its exact density.
float4 draw_environment(float u, float2 within) {
    float4 cell = environment_cells[(uint)(u * (1 << ENVIRONMENT_CELL_BITS))];
    float3 d = on_sphere(lerp(cell.z, cell.w, within.y), lerp(cell.x, cell.y, within.x) - 0.5);
    return float4(d.xzy, 1 / max((1 << ENVIRONMENT_CELL_BITS) * 2 * pi * (cell.y - cell.x) * (cell.z - cell.w), 1e-20));
}

#elif defined(ENVIRONMENT_STUDIO)

float lamp_density(float3 d) {
    return lamp_radiance(d, lamp_spread) / (pi * brightness(lamp_power));
}

float4 environment_towards(float3 direction) {
    float3 d = to_environment(direction);
    return float4(blurred_light(d, 0) * view.environment_intensity, lamp_density(d));
}

float4 draw_environment(float u, float2 within) {
    float share = u * brightness(lamp_power);
    float3 lamp = share < lamp_power.x ? float3(1, 0, 0) : share < lamp_power.x + lamp_power.y ? float3(0, 1, 0) : float3(0, 0, 1);
    float3 axis = normalize(lamp.x * key_lamp + lamp.y * fill_lamp + lamp.z * rim_lamp);
    float3 d = mul(on_sphere(max(1 + dot(lamp, lamp_spread) * log(1 - within.x), -1), within.y), basis_around(axis));
    return float4(d, lamp_density(d));
}

#else

float4 environment_towards(float3 direction) {
    return 0;
}

#endif

#if defined(ENVIRONMENT_MAPS) || defined(ENVIRONMENT_STUDIO)
#define HAS_ENVIRONMENT 1

// The light is the radiance over the density. `mis_pdf` is the density for multiple importance sampling.
LightCandidate sample_environment(float u, float2 within, out float mis_pdf) {
    float4 drawn = draw_environment(u, within);
    LightCandidate candidate = (LightCandidate)0;
    candidate.direction = from_environment(drawn.xyz);
    candidate.extent = far_away;
    float4 light = environment_towards(candidate.direction);
    candidate.light = light.rgb / max(drawn.w, 1e-20);
    mis_pdf = light.w;
    return candidate;
}
#endif

#ifdef LIGHT_COUNT
// One of the lights, in proportion to its irradiance. `least_cosine` keeps those behind the surface in the draw.
LightCandidate sample_punctual_light(float3 position, float3 normal, float least_cosine, float u) {
    LightCandidate kept = (LightCandidate)0;
    float kept_weight = 1;
    float total = 0;
    int index = 0;
    [loop] for (;;) {
        LightSample light = evaluate_light(lights[index], position, normal);
        float weight = brightness(light.irradiance) * max(dot(normal, light.direction), least_cosine);
        total += weight;
        if (choose(u, weight / max(total, 1e-30))) {
            kept.direction = light.direction;
            kept.extent = lights[index].position.w > 0 ? distance(lights[index].position.xyz, position) : far_away;
            kept.light = light.irradiance;
            kept_weight = weight;
        }
        if (++index >= LIGHT_COUNT) break;
    }
    kept.light *= total / kept_weight;
    kept.is_punctual = true;
    return kept;
}
#endif
