// Devices may round either way when they encode sRGB (lavapipe turns 0.5 into 187, not 188), but each of them keeps a
// level exactly.
float3 nearest_encoded_level(float3 color) {
    float3 encoded = color <= 0.0031308 ? 12.92 * color : 1.055 * pow(max(color, 1e-6), 1 / 2.4) - 0.055;
    return floor(encoded * 255 + 0.5) / 255;
}

// Its linear value, for a target that encodes.
float3 nearest_level(float3 color) {
    float3 level = nearest_encoded_level(color);
    return level <= 0.04045 ? level / 12.92 : pow(max((level + 0.055) / 1.055, 1e-6), 2.4);
}
