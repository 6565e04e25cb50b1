// The path tracer: next-event estimation and BSDF sampling, combined by multiple importance sampling.

#ifdef LIGHT_COUNT
#define SHADOWS_THROUGH_GLASS 1
#endif

#include "traced_scene.hlsli"
#include "tiles.hlsli"
#include "brdf.hlsli"
#include "thin_film.hlsli"
#include "bsdf.hlsli"
#include "light_sampling.hlsli"
#include "translucency.hlsli"

struct Path {
    Ray ray;
    Sequence sequence;
    float3 throughput;
    float3 absorption; // of the volume that the ray is in
    float pdf;         // with which its direction was drawn
    float u_alpha;
    uint bounces;
    uint hits_from_inside; // of a volume, in a row
    bool sees_through; // nothing but transmission lies between it and the camera
    bool alive;
    float3 channel; // 1 for the one colour that it carries on with after dispersion
    bool is_dispersed;
};

// Light in rgb, and in a the share of the background that shows.
static float4 sum = 0;

void add_light(float3 light) {
    if (brightness(light) < far_away) sum.rgb += light; // and so is not NaN
}

Path start_path(Task task, uint index) {
    Path path = (Path)0;
    path.sequence = start_sequence(task.first_index + index, task.tile);
    path.ray = camera_ray(task.pixel + next_2d(path.sequence));
    path.throughput = 1;
    path.pdf = far_away;
    path.u_alpha = next_2d(path.sequence).x;
#ifdef DISPERSION
    path.channel = min(floor(3 * next_2d(path.sequence).x), 2) == float3(0, 1, 2);
#endif
    path.sees_through = true;
    path.alive = true;
    return path;
}

// Whether a path that leaves the scene through glass shows the picture's background, and not the light around the scene.
bool shows_background(bool sees_through) {
#ifdef SEES_ENVIRONMENT
    return false;
#else
    return sees_through;
#endif
}

void escape(Path path) {
    if (path.bounces == 0) {
        sum.a += 1;
    } else if (!shows_background(path.sees_through)) {
        float4 environment = environment_towards(path.ray.direction);
        add_light(path.throughput * (environment.rgb * power_heuristic(path.pdf, environment.w) + view.ambient));
    } else {
#ifdef TRANSLUCENT_GLASS
        sum += split_transmittance(path.throughput);
#else
        add_light(path.throughput * inverse_tone_map(view.background));
#endif
    }
}

// Only faces that the camera could see emit.
float3 emitted_radiance(SurfacePoint at, Surface s) {
    return has_flag(at.is_front ? CULLS_FRONT : CULLS_BACK) ? 0 : s.emissive * (1 - coat_albedo(s));
}

#ifdef EMITTERS
Buffer<uint4> emitters; // a triangle, and the share of the power in it and those before

// For each unit of solid angle, of the selected material.
float emitter_pdf(float extent, float cosine) {
    return brightness(material.emissive) * trace.inverse_emitted_power * extent * extent / max(cosine, 1e-6);
}

// Selects the emitter's material.
LightCandidate sample_emitter(float3 position, float2 u, out float pdf) {
    uint first = 0;
    uint last = trace.emitter_count - 1;
    float2 shares = float2(0, 1); // of the power before `first`, and up to `last`
    [loop] for (;;) {
        uint middle = (first + last) >> 1;
        float share = asfloat(emitters[middle].y);
        bool is_later = u.x >= share;
        shares = is_later ? float2(share, shares.y) : float2(shares.x, share);
        first = is_later ? middle + 1 : first;
        last = is_later ? last : middle;
        if (first >= last) break;
    }
    float root = sqrt(saturate((u.x - shares.x) / max(shares.y - shares.x, 1e-20)));
    SurfacePoint at = point_on_triangle(emitters[last].x, root * float2(u.y, 1 - u.y), position);

    LightCandidate candidate = (LightCandidate)0;
    float3 offset = ray_origin(at, at.face_normal) - position;
    candidate.direction = unit(offset);
    candidate.extent = length(offset) * 0.9999;
    pdf = emitter_pdf(length(offset), dot(at.face_normal, -candidate.direction));
    candidate.light = emitted_radiance(at, surface_at(at, -candidate.direction)) * opacity_at(at) / max(pdf, 1e-20);
    return candidate;
}
#endif

// Weighs a candidate by the BSDF, and against the chance that sampling the BSDF finds the same light.
LightCandidate scattered(LightCandidate candidate, Bsdf bsdf, float pdf) {
    float4 value = evaluate_bsdf(bsdf, candidate.direction);
    candidate.light *= value.rgb * (1 - power_heuristic(value.w, pdf));
    return candidate;
}

// Interpolated normals do not belong to the faces that they lie on, so total internal reflection about them can go on
// for ever. After a few hits, a ray meets the face's own normal where that is steeper.
void free_trapped_ray(inout Path path, inout SurfacePoint at, bool is_inside) {
    path.hits_from_inside = is_inside ? path.hits_from_inside + 1 : 0;
    bool face_is_steeper = dot(at.face_normal + unit(at.pixel.normal), path.ray.direction) < 0;
    if (path.hits_from_inside > 3 && face_is_steeper) at.pixel.normal = -at.face_normal;
}

void scatter(inout Path path, Hit hit) {
    float2 u_light = next_2d(path.sequence);
    float2 u_within = next_2d(path.sequence);
    float2 u_direction = next_2d(path.sequence);
    float2 u_choice = next_2d(path.sequence);
#ifdef EMITTERS
    // First, since it selects another material.
    float emitter_density;
    LightCandidate emitter = sample_emitter(path.ray.origin + hit.t * path.ray.direction, u_within, emitter_density);
#endif
    SurfacePoint at = point_on_triangle(hit.index, hit.barycentrics, path.ray.origin);
    bool leaves_volume = has_flag(IS_VOLUME) && !at.is_front;
    if ((SCENE_FLAGS & IS_VOLUME) != 0) free_trapped_ray(path, at, leaves_volume);
    Surface s = surface_at(at, -path.ray.direction);
    if ((SCENE_FLAGS & IS_VOLUME) != 0) path.throughput *= exp(-(leaves_volume ? material.absorption : path.absorption) * hit.t);
    if (has_flag(IS_FOGGED) && path.bounces == 0) {
        float fog = saturate((distance(s.position, view.eye) - view.fog_start) * view.inverse_fog_range);
        add_light(fog * inverse_tone_map(view.fog_color));
        path.throughput *= 1 - fog;
    }

    if (has_flag(IS_UNLIT)) add_light(path.throughput * s.color);
#ifdef EMITTERS
    add_light(path.throughput * emitted_radiance(at, s) * power_heuristic(path.pdf, emitter_pdf(hit.t, dot(at.face_normal, s.to_viewer))));
#endif
    path.alive = path.bounces < trace.bounces && !has_flag(IS_UNLIT);
    if (!path.alive) return;
    ++path.bounces;

    Bsdf bsdf = make_bsdf(s, at.face_normal, at.is_front);
    Reservoir reservoir = (Reservoir)0;
    reservoir.u = u_choice.y;
#ifdef HAS_ENVIRONMENT
    float environment_density;
    LightCandidate sky = sample_environment(u_light.x, u_within, environment_density);
    if (!shows_background(path.sees_through && has_flag(IS_TRANSMISSIVE) && !is_reflection(bsdf, sky.direction)))
        offer(reservoir, scattered(sky, bsdf, environment_density));
#endif
#ifdef EMITTERS
    offer(reservoir, scattered(emitter, bsdf, emitter_density));
#endif
#ifdef LIGHT_COUNT
    LightCandidate lamp = sample_punctual_light(s.position, s.normal, 0.05, u_light.y);
    if (has_flag(IS_BLINN_PHONG)) lamp.light *= pi; // see Light in scene.h
    offer(reservoir, scattered(lamp, bsdf, far_away));
#endif
    LightCandidate light = chosen_candidate(reservoir);
    light.light *= path.throughput;

#ifdef DISPERSION
    material.ior += ior_spread(material.ior, material.dispersion) * (path.channel.b - path.channel.r);
#endif
    BsdfSample next = sample_bsdf(bsdf, u_direction, u_choice.x);
#ifdef DISPERSION
    if (material.dispersion > 0 && next.pdf == far_away && !path.is_dispersed) {
        next.weight *= 3 * path.channel;
        path.is_dispersed = true;
    }
#endif
    // A volume's boundary has chosen its side by the face alone.
    path.ray = leaving_ray(at, next.pdf == far_away ? 0 : s.geometric_normal, next.direction, far_away);
    path.throughput *= next.weight;
    path.pdf = next.pdf;
    path.sees_through = path.sees_through && next.is_transmitted;
    if (has_flag(IS_VOLUME)) path.absorption = leaves_volume != next.is_transmitted ? material.absorption : 0;
    float2 u_rest = next_random(path.sequence);
    path.u_alpha = u_rest.x;
    // Russian roulette, which spares the first bounces and strong paths.
    float survival = saturate(largest(path.throughput) * (path.bounces < 2 ? 1e10 : path.bounces < 4 ? 4 : 1));
    path.alive = u_rest.y < survival;
    path.throughput /= max(survival, 1e-20);

    if (reservoir.total > 0)
        add_light(light.light * transmittance(leaving_ray(at, s.geometric_normal, light.direction, light.extent),
                                              light.is_punctual ? CASTS_NO_SHADOW : 0, light.is_punctual));
}

// Whether the path stops at a hit. Otherwise it goes on from there, through a cut-out.
bool stops_at(inout Path path, Hit hit) {
    if ((hit.flags & SCENE_FLAGS & (IS_ALPHA_TESTED | IS_BLENDED)) == 0) return true;
    SurfacePoint at = point_on_triangle(hit.index, hit.barycentrics, path.ray.origin);
    path.ray.t_min = hit.t + at.error;
    return choose(path.u_alpha, opacity_at(at));
}

// A thread starts its next path as soon as one ends, so that it does not wait for its neighbours' longer ones.
[numthreads(TILE_PIXELS, 1, 1)]
void trace_paths(uint3 group : SV_GroupID, uint3 thread : SV_GroupThreadID) {
    Task task = task_of(group.x, thread.x);
    if (!task.in_picture) return;
    sum = load_sum(task);
    uint next_sample = trace.first_sample;
    Path path = (Path)0;
    [loop] for (;;) {
        Hit hit;
        bool found;
        [loop] for (;;) {
            if (!path.alive) path = start_path(task, next_sample++);
            hit = trace_ray(path.ray, path.sees_through ? CULLS_FRONT | CULLS_BACK : 0, false);
            path.alive = hit.index != no_triangle;
            found = false;
            if (path.alive)
                found = stops_at(path, hit);
            else
                escape(path);
            if (found || (!path.alive && next_sample >= trace.end_sample)) break;
        }
        if (found) scatter(path, hit);
        if (!path.alive && next_sample >= trace.end_sample) break;
    }
    store_sum(task, sum);
}
