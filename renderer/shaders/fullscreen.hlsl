// One triangle that covers the target. Its outputs must lie as the pixel shader's inputs do, which may be a user's.

struct Corner {
#ifdef UV_FIRST
    float4 uv : UV_SEMANTIC;
    float4 position : SV_Position;
#else
    float4 position : SV_Position;
    float4 uv : UV_SEMANTIC;
#endif
};

Corner vertex_main(uint index : SV_VertexID) {
    Corner corner;
    corner.uv = float4(index == 1 ? 2 : 0, index == 2 ? 2 : 0, 0, 1);
    corner.position = float4(corner.uv.xy * float2(2, -2) + float2(-1, 1), 0, 1);
    return corner;
}
