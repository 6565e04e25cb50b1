// Ambient occlusion, from the texture that visibility.hlsl traces: positions, with their visibility in w.

Texture2D occlusion_visibility;

// 1 for a point in the plane of a surface, and 0 from 20 degrees above or below it.
float coplanarity(float3 normal, float3 offset) {
    offset *= view.inverse_size;
    return saturate(1 - 3 * abs(dot(normal, offset)) / (length(offset) + 1e-3));
}

// Bilinear, among the texels that show the same surface.
float ambient_visibility(float3 position, float3 normal) {
    float2 size;
    occlusion_visibility.GetDimensions(size.x, size.y);
    float4 clip_position = mul(view.view_projection, float4(position, 1));
    float2 at = (clip_position.xy / clip_position.w * float2(0.5, -0.5) + 0.5) * size - 0.5;
    float2 total = 1e-4;
    [unroll] for (int corner = 0; corner < 4; ++corner) {
        float2 texel = floor(at) + float2(corner & 1, corner >> 1);
        float4 traced = occlusion_visibility.Load(int3(clamp(texel, 0, size - 1), 0));
        float2 tent = 1.01 - abs(texel - at);
        total += tent.x * tent.y * coplanarity(normal, traced.xyz - position) * float2(traced.w, 1);
    }
    return total.x / total.y;
}

// What blocks the light also reflects some. This fit takes it to be of the surface's own albedo (Jimenez and others).
float3 with_bounces(float visibility, float3 albedo) {
    float3 gain = ((2.0404 * albedo - 0.3324) * visibility + (0.6417 - 4.7951 * albedo)) * visibility + (2.7552 * albedo + 0.6903);
    return clamp(gain * visibility, visibility, 1);
}
