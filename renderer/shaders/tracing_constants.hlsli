// What the shaders that trace rays share with C++.

// Each triangle carries these flags of its material.
#define CULLS_FRONT 1
#define CULLS_BACK 2
#define CASTS_NO_SHADOW 4
#define IS_ALPHA_TESTED 8
#define IS_BLENDED 16
#define IS_TRANSMISSIVE 32
#define IS_VOLUME 64
#define IS_UNLIT 128
#define IS_SPECULAR_GLOSSINESS 256
#define IS_BLINN_PHONG 512
#define IS_FOGGED 1024

// How a map is read: its Wrap in bits 0 to 1 for u and 2 to 3 for v, and then these.
#define MAP_IS_NEAREST 16
#define MAP_IS_SRGB 32
#define MAP_USES_UV1 64
#define MAP_HAS_OPAQUE_BORDER 128
#define MAP_HAS_WHITE_BORDER 256

#define BVH_MAX_DEPTH 24
#define ENVIRONMENT_CELL_BITS 14
#define TILE_SIDE 8
#define TILE_PIXELS 64

struct TraceConstants {
    float3 camera_right; // half of the picture's width, at distance 1
    float near_plane;
    float3 camera_up;
    float far_plane;
    uint2 size;
    uint tiles_across;
    uint tile_count;
    uint first_tile;
    uint tile_stride; // coprime to the count
    uint first_sample;
    uint end_sample;
    uint sample_count;
    uint sample_bits; // enough for the count
    uint bounces;
    uint emitter_count;
    float inverse_emitted_power;
    float environment_threshold; // see median_cut.h
    float environment_inverse_integral;
    float ground_height;
};
