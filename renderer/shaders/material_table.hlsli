// A ray may hit any material, so here they are rows of a table, and all their images lie in one buffer: devices
// without resource arrays cannot choose a texture by index.

StructuredBuffer<MaterialConstants> materials;
Buffer<uint4> material_maps; // MAP_KINDS for each material: first texel, width, height, MAP_* flags
Buffer<uint4> texels;        // RGBA8

static uint material_index = 0;
static uint material_flags = 0;
static MaterialConstants material;

void select_material(uint index, uint flags) {
    material_index = index;
    material_flags = flags;
    material = materials[index];
}

// SCENE_FLAGS holds the flags of all materials, so that what none needs is compiled out.
bool has_flag(uint flags) {
    return (material_flags & (flags & SCENE_FLAGS)) != 0;
}

// Two coordinates of texels along one side. Those beyond a border come back negative.
int2 wrap_texels(float2 at, float side, uint wrap) {
    float period = wrap == 2 ? 2 * side : side;
    float2 repeated = at - period * floor((at + 0.5) / period);
    float2 inside = clamp(wrap == 0 || wrap == 2 ? min(repeated, 2 * side - 1 - repeated) : at, 0, side - 1);
    return wrap == 3 && inside != at ? -1 : inside;
}

float4 load_texel(uint4 map, int x, int y, bool may_be_srgb) {
    uint index = map.x + max(y, 0) * map.y + max(x, 0);
    uint4 four = texels[index >> 2];
    uint2 two = (index & 2) != 0 ? four.zw : four.xy;
    float4 texel = unpack_bytes((index & 1) != 0 ? two.y : two.x) / 255;
#ifdef BORDERS
    if (min(x, y) < 0) texel = (map.w & uint2(MAP_HAS_WHITE_BORDER, MAP_HAS_OPAQUE_BORDER).xxxy) != 0 ? 1 : 0;
#endif
    if (may_be_srgb && (map.w & MAP_IS_SRGB) != 0) texel.rgb = from_srgb(texel.rgb);
    return texel;
}

// Bilinear, with no mip levels: the samples of a pixel average the texels that it covers.
float4 sample_map(Pixel pixel, uint kind, bool may_be_srgb, float4 absent) {
    uint4 map = material_maps[material_index * MAP_KINDS + kind];
    if (map.y == 0) return absent;
    float3 uv = float3((map.w & MAP_USES_UV1) != 0 ? pixel.uv1 : pixel.uv0, 1);
#ifdef UV_TRANSFORMS
    uv.xy = float2(dot(material.uv_rows[2 * kind].xyz, uv), dot(material.uv_rows[2 * kind + 1].xyz, uv));
#endif
    float2 size = (int2)map.yz;
    float2 at = (map.w & MAP_IS_NEAREST) != 0 ? floor(uv.xy * size) : uv.xy * size - 0.5;
    float2 blend = at - floor(at);
    int2 x = wrap_texels(floor(at.x) + float2(0, 1), size.x, map.w & 3);
    int2 y = wrap_texels(floor(at.y) + float2(0, 1), size.y, map.w >> 2 & 3);
    return lerp(lerp(load_texel(map, x.x, y.x, may_be_srgb), load_texel(map, x.y, y.x, may_be_srgb), blend.x),
                lerp(load_texel(map, x.x, y.y, may_be_srgb), load_texel(map, x.y, y.y, may_be_srgb), blend.x), blend.y);
}
