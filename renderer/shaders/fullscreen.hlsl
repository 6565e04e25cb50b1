// One triangle that covers the target. Its outputs must lie as the pixel shader's inputs do, which may be a user's.

struct Corner {
#ifdef UV_FIRST
    UV_TYPE uv : UV_SEMANTIC;
    float4 position : SV_Position;
#else
    float4 position : SV_Position;
    UV_TYPE uv : UV_SEMANTIC;
#endif
};

Corner vertex_main(uint index : SV_VertexID) {
    Corner corner;
    float4 uv = float4(index == 1 ? 2 : 0, index == 2 ? 2 : 0, 0, 1);
    corner.uv = (UV_TYPE)uv;
    corner.position = float4(uv.xy * float2(2, -2) + float2(-1, 1), 0, 1);
    return corner;
}
