float3 to_srgb(float3 color) {
    return color <= 0.0031308 ? 12.92 * color : 1.055 * pow(max(color, 1e-6), 1 / 2.4) - 0.055;
}

// Devices may round either way when they encode sRGB (lavapipe turns 0.5 into 187, not 188), but each of them keeps a
// level exactly.
float3 nearest_encoded_level(float3 color) {
    return floor(to_srgb(color) * 255 + 0.5) / 255;
}

float3 from_srgb(float3 encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow(max((encoded + 0.055) / 1.055, 1e-6), 2.4);
}

// For a target that encodes.
float3 nearest_level(float3 color) {
    return from_srgb(nearest_encoded_level(color));
}
