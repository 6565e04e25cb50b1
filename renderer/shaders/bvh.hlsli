// Traversal of the compressed 8-wide BVH of bvh.h.
//
// Loops in the ray-tracing shaders test at the bottom. lavapipe runs eight threads as one, with no branches, so a loop
// that tests at the top runs its body once more for nothing. They are not do-while loops, whose body FXC copies: nested,
// those tripled the code, and the time to compile it.

Buffer<uint4> bvh_nodes; // five for each
Buffer<uint4> triangles; // three for each: a corner with the flags in w, and two edges

static const uint no_triangle = 0xFFFFFFFF;
static uint rays_traced = 0;

struct Hit {
    uint index; // of the triangle, or no_triangle
    uint flags;
    float t;
    float2 barycentrics;
};

// The slab test of four children. `near` and `far` hold their planes, a word for each axis.
uint hit_children(uint3 near, uint3 far, float3 scale, float3 offset, float t_min, float t_max, uint4 bits) {
    float4 enter = max(max(unpack_bytes(near.x) * scale.x + offset.x, unpack_bytes(near.y) * scale.y + offset.y),
                       max(unpack_bytes(near.z) * scale.z + offset.z, t_min));
    float4 leave = min(min(unpack_bytes(far.x) * scale.x + offset.x, unpack_bytes(far.y) * scale.y + offset.y),
                       min(unpack_bytes(far.z) * scale.z + offset.z, t_max));
    uint4 hits = enter <= leave * 1.000001 ? bits : 0;
    return hits.x | hits.y | hits.z | hits.w;
}

// Moves bit s to bit s ^ octant, which puts the nearest child in the lowest bit.
uint in_ray_order(uint slots, bool3 negative) {
    slots = negative.x ? (slots & 0x55) << 1 | (slots >> 1 & 0x55) : slots;
    slots = negative.y ? (slots & 0x33) << 2 | (slots >> 2 & 0x33) : slots;
    return negative.z ? (slots & 0x0F) << 4 | slots >> 4 : slots;
}

// Moller and Trumbore. Triangles overlap by a rounding error, so that no ray slips between two.
void intersect_triangle(Ray ray, uint index, uint ignored, inout Hit hit) {
    uint4 corner = triangles[3 * index];
    float3 edge1 = asfloat(triangles[3 * index + 1].xyz);
    float3 edge2 = asfloat(triangles[3 * index + 2].xyz);
    float3 from_corner = ray.origin - asfloat(corner.xyz);
    float3 p = cross(ray.direction, edge2);
    float3 q = cross(from_corner, edge1);
    float determinant = dot(edge1, p);
    float3 uvt = float3(dot(from_corner, p), dot(ray.direction, q), dot(edge2, q)) * (1 / determinant);
    uint side = determinant > 0 ? CULLS_FRONT : CULLS_BACK;
    if (min(uvt.x, uvt.y) >= -1e-5 && uvt.x + uvt.y <= 1 + 1e-5 && uvt.z > ray.t_min && uvt.z < hit.t &&
        (corner.w & ignored & (side | CASTS_NO_SHADOW | IS_TRANSMISSIVE)) == 0) {
        hit.index = index;
        hit.flags = corner.w;
        hit.t = uvt.z;
        hit.barycentrics = uvt.xy;
    }
}

// The closest hit, or with `any_opaque`, the first that is found of a material that lets no light through.
// `ignored` may hold CULLS_FRONT and CULLS_BACK, to obey them, and CASTS_NO_SHADOW and IS_TRANSMISSIVE.
Hit trace_ray(Ray ray, uint ignored, bool any_opaque) {
    ++rays_traced;
    Hit hit = (Hit)0;
    hit.index = no_triangle;
    hit.t = ray.t_max;
    float3 inverse_direction = 1 / (abs(ray.direction) < 1e-18 ? 1e-18 : ray.direction);
    bool3 negative = inverse_direction < 0;
    uint octant = (negative.x ? 1 : 0) | (negative.y ? 2 : 0) | (negative.z ? 4 : 0);

    // Siblings that are still to be visited: the index of the first, then a byte of those that the ray hit, in its
    // order, under a byte of the slots that are inner nodes.
    uint2 group = uint2(0, 0x100 | 1u << octant);
    uint2 stack[BVH_MAX_DEPTH];
    uint depth = 0;
    [loop] for (;;) {
        uint slot = firstbitlow(group.y) ^ octant;
        uint node = 5 * (group.x + countbits(group.y >> 8 & ((1u << slot) - 1)));
        group.y &= group.y - 1;
        if ((group.y & 0xFF) != 0) stack[depth++] = group;

        uint4 grid = bvh_nodes[node];
        uint4 links = bvh_nodes[node + 1];
        uint4 x = bvh_nodes[node + 2];
        uint4 y = bvh_nodes[node + 3];
        uint4 z = bvh_nodes[node + 4];
        x = negative.x ? x.zwxy : x;
        y = negative.y ? y.zwxy : y;
        z = negative.z ? z.zwxy : z;
        float3 scale = asfloat((grid.www << uint3(23, 15, 7)) & 0x7F800000) * inverse_direction;
        float3 offset = (asfloat(grid.xyz) - ray.origin) * inverse_direction;
        uint hits = links.z & (hit_children(uint3(x.x, y.x, z.x), uint3(x.z, y.z, z.z), scale, offset, ray.t_min, hit.t,
                                            uint4(0x01000007, 0x02000038, 0x040001C0, 0x08000E00)) |
                               hit_children(uint3(x.y, y.y, z.y), uint3(x.w, y.w, z.w), scale, offset, ray.t_min, hit.t,
                                            uint4(0x10007000, 0x20038000, 0x401C0000, 0x80E00000)));
        group = uint2(links.x, links.z >> 24 << 8 | in_ray_order(hits >> 24, negative));
        if (hits >> 24 == 0 && depth > 0) group = stack[--depth];

        uint pending = hits & 0xFFFFFF;
        if (pending != 0) {
            [loop] for (;;) {
                intersect_triangle(ray, links.y + countbits(links.z & (pending - 1) & ~pending), ignored, hit);
                pending &= pending - 1;
                if (pending == 0) break;
            }
        }
        if (any_opaque && hit.index != no_triangle && (hit.flags & (IS_ALPHA_TESTED | IS_BLENDED | IS_TRANSMISSIVE)) == 0)
            group.y = 0;
        if ((group.y & 0xFF) == 0) break;
    }
    return hit;
}
