// The share of their light that the scene leaves to the surfaces in view or, with GROUND, to the ground. Noise cancels
// between the light that is blocked and the light in all, since both come from the same rays (Heitz, Hill and McGuire).

#define SHADOWS_THROUGH_GLASS 1

#include "traced_scene.hlsli"
#include "tiles.hlsli"
#include "light_sampling.hlsli"

// Finds what a pixel shows, and returns the distance to it, or 0.
float find_receiver(Ray ray, out SurfacePoint at, out float3 normal) {
    at = (SurfacePoint)0;
#ifdef GROUND
    normal = at.face_normal = float3(0, 1, 0);
    float t = ray.direction.y < 0 ? max((trace.ground_height - ray.origin.y) / ray.direction.y, 0) : 0;
    // Just under the model, so that what lies flat on the ground shades it too.
    at.pixel.position.xyz = ray.origin + t * ray.direction;
    at.pixel.position.y = trace.ground_height - 1e-4 / view.inverse_size;
    return t;
#else
    Hit hit;
    [loop] for (;;) {
        hit = trace_ray(ray, CULLS_FRONT | CULLS_BACK | IS_TRANSMISSIVE, false);
        if (hit.index != no_triangle) at = point_on_triangle(hit.index, hit.barycentrics, ray.origin);
        ray.t_min = hit.t + at.error;
        if (!(hit.index != no_triangle && opacity_at(at) < 0.5)) break;
    }
    normal = unit(at.pixel.normal) * (at.is_front ? 1 : -1);
    return hit.index != no_triangle ? hit.t : 0;
#endif
}

// The irradiance that is blocked, and the irradiance in all.
float2 sample_irradiance(SurfacePoint at, float3 normal, Sequence sequence) {
    float2 u_light = next_2d(sequence);
    float2 u_direction = next_2d(sequence);
    Reservoir reservoir = (Reservoir)0;
    reservoir.u = u_light.y;

    LightCandidate candidate = (LightCandidate)0;
    float3 local = on_sphere(sqrt(1 - u_direction.x), u_direction.y);
    candidate.direction = mul(local, basis_around(normal));
    candidate.extent = far_away;
    float4 environment = environment_towards(candidate.direction);
    candidate.light = pi * (environment.rgb * power_heuristic(local.z / pi, environment.w) + view.ambient);
    if (dot(candidate.direction, at.face_normal) > 0) offer(reservoir, candidate);
#ifdef HAS_ENVIRONMENT
    float density;
    candidate = sample_environment(u_light.x, u_direction, density);
    float cosine = saturate(dot(normal, candidate.direction));
    candidate.light *= cosine * (1 - power_heuristic(cosine / pi, density));
    if (dot(candidate.direction, at.face_normal) > 0) offer(reservoir, candidate);
#endif
#if defined(GROUND) && defined(LIGHT_COUNT)
    candidate = sample_punctual_light(at.pixel.position.xyz, normal, 0, u_light.x);
    candidate.light *= saturate(candidate.direction.y);
    offer(reservoir, candidate);
#endif
    if (reservoir.total == 0) return 0;
    Ray ray = make_ray(ray_origin(at, normal), reservoir.kept.direction, reservoir.kept.extent);
    return reservoir.total * float2(1 - brightness(transmittance(ray, CASTS_NO_SHADOW, true)) / 3, 1);
}

// A sum holds the two irradiances, the distance, and the normal as three bytes of a whole number.
[numthreads(TILE_PIXELS, 1, 1)]
void trace_visibility(uint3 group : SV_GroupID, uint3 thread : SV_GroupThreadID) {
    Task task = task_of(group.x, thread.x);
    if (!task.in_picture) return;
    float4 sum = load_sum(task);
    SurfacePoint at;
    float3 normal;
    sum.z = find_receiver(camera_ray(task.pixel + 0.5), at, normal);
    sum.w = dot(round(normal * 127 + 127), float3(1, 256, 65536));
    if (sum.z > 0) {
        // Interleaved sampling (Keller and Heidrich): any 4x4 pixels hold the same points, so averaging them leaves no noise.
        uint first_index = (thread.x & 15) << trace.sample_bits;
        uint index = trace.first_sample;
        [loop] for (;;) {
            sum.xy += sample_irradiance(at, normal, start_sequence(first_index + index, 0));
            if (++index >= trace.end_sample) break;
        }
    }
    store_sum(task, sum);
}
