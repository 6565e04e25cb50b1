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

// The same for a target of 8 bits alone, in which an eightieth of a level makes no difference. A minimax polynomial
// costs the software device far less than pow.
float3 nearest_level_roughly(float3 color) {
    float3 e = nearest_encoded_level(color);
    float3 curve = ((((0.0855959 * e - 0.3033083) * e + 0.6637056) * e + 0.520615) * e + 0.0325721) * e + 0.0009242;
    return e <= 0.04045 ? e * (1 / 12.92) : curve;
}
