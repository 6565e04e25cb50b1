// The scene as rays see it: from a hit to the same Surface that the rasteriser shades. traced_scene.cpp chooses the
// macros, from what the scene's materials use between them.

#define RAY_TRACING 1
#define HAS_NORMAL 1
#define HAS_UV0 1
#define HAS_UV1 1

#include "trace_view.hlsli"
#include "sampling.hlsli"
#include "bvh.hlsli"
#include "vertex.hlsli"
#include "material.hlsli"

Buffer<uint4> triangle_vertices; // three, and the material
Buffer<float4> vertex_normals, vertex_tangents, vertex_uvs, vertex_colors;

#define INTERPOLATE(values) (weights.x * values[vertices.x] + weights.y * values[vertices.y] + weights.z * values[vertices.z])

struct SurfacePoint {
    Pixel pixel;
    float3 face_normal; // on the side that is seen
    bool is_front;
    float error; // a bound on the rounding of the position
    float3 bulge; // from there to the curved surface that the normals stand for, where that is on the side that is seen
};

// Takes a point onto the plane of a vertex's normal, if it lies below that.
float3 up_to_tangent_plane(float3 from_vertex, float3 normal) {
    return max(-dot(from_vertex, normal), 0) * normal;
}

// Also selects the triangle's material.
SurfacePoint point_on_triangle(uint index, float2 barycentrics, float3 seen_from) {
    uint4 corner = triangles[3 * index];
    float3 edge1 = asfloat(triangles[3 * index + 1].xyz);
    float3 edge2 = asfloat(triangles[3 * index + 2].xyz);
    uint4 vertices = triangle_vertices[index];
    select_material(vertices.w, corner.w);

    SurfacePoint at = (SurfacePoint)0;
    float3 from_corner = barycentrics.x * edge1 + barycentrics.y * edge2;
    at.pixel.position = float4(asfloat(corner.xyz) + from_corner, 1);
    at.error = largest(abs(asfloat(corner.xyz)) + abs(edge1) + abs(edge2)) * 2e-6;
    float3 face_normal = unit(cross(unit(edge1), unit(edge2)));
    at.is_front = dot(face_normal, seen_from - at.pixel.position.xyz) > 0;
    at.face_normal = at.is_front ? face_normal : -face_normal;

    float3 weights = float3(1 - barycentrics.x - barycentrics.y, barycentrics);
    float3 normal = INTERPOLATE(vertex_normals).xyz;
    float agreement = dot(normal, face_normal);
    at.pixel.normal = agreement == 0 ? face_normal : agreement > 0 ? normal : -normal;
    float side = sign(dot(normal, at.face_normal));
    at.bulge = weights.x * up_to_tangent_plane(from_corner, side * vertex_normals[vertices.x].xyz) +
               weights.y * up_to_tangent_plane(from_corner - edge1, side * vertex_normals[vertices.y].xyz) +
               weights.z * up_to_tangent_plane(from_corner - edge2, side * vertex_normals[vertices.z].xyz);
#ifdef HAS_MAPS
    float4 uvs = INTERPOLATE(vertex_uvs);
    at.pixel.uv0 = uvs.xy;
    at.pixel.uv1 = uvs.zw;
#endif
#ifdef HAS_TANGENT
    at.pixel.tangent = INTERPOLATE(vertex_tangents);
#endif
#ifdef HAS_COLOR
    at.pixel.color = INTERPOLATE(vertex_colors);
#endif
    return at;
}

// Where a ray in that direction starts, clear of the surface.
float3 ray_origin(SurfacePoint at, float3 direction) {
    return at.pixel.position.xyz + at.face_normal * (dot(direction, at.face_normal) < 0 ? -at.error : at.error);
}

// A ray that leaves the surface for a point `extent` away. One that the normals let leave, but the flat faces would
// block, starts from the curved surface (Hanika, "Hacking the Shadow Terminator"). Steeper rays need no such help, and
// would only skip what touches the surface.
Ray leaving_ray(SurfacePoint at, float3 smooth_normal, float3 direction, float extent) {
    bool is_above = dot(direction, smooth_normal) > 0;
    float3 lift = is_above ? at.bulge * saturate(1 - 10 * dot(direction, at.face_normal)) : 0;
    return make_ray(ray_origin(at, is_above ? at.face_normal : direction) + lift, direction - lift / max(extent, 1e-20), extent);
}

Surface surface_at(SurfacePoint at, float3 to_viewer) {
    read_surface(at.pixel, at.is_front, read_base_color(at.pixel).rgb);
    surface.to_viewer = to_viewer;
    return surface;
}

// The probability that a ray finds the surface there.
float opacity_at(SurfacePoint at) {
    float alpha = read_base_color(at.pixel).a;
    if (has_flag(IS_ALPHA_TESTED) && alpha < material.alpha_cutoff) return 0;
    return has_flag(IS_BLENDED) ? saturate(alpha) : 1;
}

// The share of light that passes along a ray. `through_glass` lets it through transmissive surfaces, tinted but not
// bent, for light that no path could find by itself.
float3 transmittance(Ray ray, uint ignored, bool through_glass) {
#if (SCENE_FLAGS & (IS_ALPHA_TESTED | IS_BLENDED)) == 0 && ((SCENE_FLAGS & IS_TRANSMISSIVE) == 0 || !defined(SHADOWS_THROUGH_GLASS))
    return trace_ray(ray, ignored, true).index == no_triangle ? 1 : 0;
#else
    float3 passed = 1;
    bool blocked;
    [loop] for (;;) {
        Hit hit = trace_ray(ray, ignored, true);
        blocked = hit.index != no_triangle;
        if (blocked) {
            SurfacePoint at = point_on_triangle(hit.index, hit.barycentrics, ray.origin);
            float3 tint = 0;
#ifdef SHADOWS_THROUGH_GLASS
            if (through_glass && has_flag(IS_TRANSMISSIVE)) {
                Surface s = surface_at(at, -ray.direction);
                tint = s.transmission * (1 - s.metallic) * (has_flag(IS_VOLUME) ? sqrt(s.color) : s.color);
                if (has_flag(IS_VOLUME) && !at.is_front) tint *= exp(-material.absorption * (hit.t - ray.t_min));
            }
#endif
            passed *= lerp(1, tint, opacity_at(at));
            ray.t_min = hit.t + at.error;
        }
        if (!(blocked && largest(passed) > 0)) break;
    }
    return passed;
#endif
}
