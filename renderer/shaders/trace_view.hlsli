// The camera of the shaders that trace rays, and of those that read their results.

#include "view.hlsli"
#include "tracing_constants.hlsli"

cbuffer Trace { TraceConstants trace; }

static const float far_away = 1e30;

struct Ray {
    float3 origin;
    float3 direction;
    float t_min;
    float t_max;
};

Ray make_ray(float3 origin, float3 direction, float t_max) {
    Ray ray;
    ray.origin = origin;
    ray.direction = direction;
    ray.t_min = 0;
    ray.t_max = t_max;
    return ray;
}

// Through a point of the picture, in pixels from its top left corner.
Ray camera_ray(float2 pixel) {
    float2 uv = pixel / trace.size;
    float3 offset = (2 * uv.x - 1) * trace.camera_right + (1 - 2 * uv.y) * trace.camera_up;
    float3 direction = view.ray_forward.xyz + offset * view.viewer.w;
    Ray ray = make_ray(view.eye + offset * (1 - view.viewer.w), normalize(direction), trace.far_plane * length(direction));
    ray.t_min = trace.near_plane * length(direction);
    return ray;
}

float4 unpack_bytes(uint word) {
    return (int4)((word.xxxx >> uint4(0, 8, 16, 24)) & 255);
}
