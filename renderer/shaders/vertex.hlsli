// The vertex stage of every built-in material. HAS_* say which attributes the material uses.

struct Vertex {
    float3 position : POSITION;
#ifdef HAS_NORMAL
    float3 normal : NORMAL;
#endif
#ifdef HAS_TANGENT
    float4 tangent : TANGENT;
#endif
#ifdef HAS_UV0
    float2 uv0 : TEXCOORD0;
#endif
#ifdef HAS_UV1
    float2 uv1 : TEXCOORD1;
#endif
#ifdef HAS_COLOR
    float4 color : COLOR;
#endif
    float4 row0 : WORLD0;
    float4 row1 : WORLD1;
    float4 row2 : WORLD2;
#ifdef HAS_ID
    float4 id : OBJECT;
#endif
};

struct Pixel {
    float4 clip_position : SV_Position;
    float4 position : POSITION; // w is the object's mean scale
#ifdef HAS_TANGENT
    float4 tangent : TANGENT;
#endif
#ifdef HAS_COLOR
    float4 color : COLOR;
#endif
#ifdef HAS_ID
    nointerpolation float4 id : OBJECT;
#endif
#ifdef HAS_NORMAL
    float3 normal : NORMAL;
#endif
#ifdef HAS_UV0
    float2 uv0 : TEXCOORD0;
#endif
#ifdef HAS_UV1
    float2 uv1 : TEXCOORD1;
#endif
};

Pixel vertex_main(Vertex vertex) {
    Pixel pixel;
    float4 local = float4(vertex.position, 1);
    float3 position = float3(dot(vertex.row0, local), dot(vertex.row1, local), dot(vertex.row2, local));
    float3 squares = vertex.row0.xyz * vertex.row0.xyz + vertex.row1.xyz * vertex.row1.xyz + vertex.row2.xyz * vertex.row2.xyz;
    float scale = sqrt(max((squares.x + squares.y + squares.z) / 3, 1e-36));
    pixel.clip_position = mul(view.view_projection, float4(position, 1));
    pixel.position = float4(position, scale);
#ifdef HAS_NORMAL
    // The cofactors turn a normal as the inverse transpose does, but for the sign of the determinant.
    float3 x = vertex.row0.xyz / scale;
    float3 y = vertex.row1.xyz / scale;
    float3 z = vertex.row2.xyz / scale;
    float3x3 cofactors = float3x3(cross(y, z), cross(z, x), cross(x, y));
    float handedness = dot(x, cofactors[0]) < 0 ? -1 : 1;
    pixel.normal = handedness * unit(mul(cofactors, vertex.normal));
#endif
#ifdef HAS_TANGENT
    float3 t = vertex.tangent.xyz;
    pixel.tangent = float4(unit(float3(dot(x, t), dot(y, t), dot(z, t))), vertex.tangent.w * handedness);
#endif
#ifdef HAS_COLOR
    pixel.color = vertex.color;
#endif
#ifdef HAS_ID
    pixel.id = vertex.id;
#endif
#ifdef HAS_UV0
    pixel.uv0 = vertex.uv0;
#endif
#ifdef HAS_UV1
    pixel.uv1 = vertex.uv1;
#endif
    return pixel;
}
