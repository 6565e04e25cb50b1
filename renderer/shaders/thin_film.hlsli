// KHR_materials_iridescence: Belcour and Barla's Airy reflectance, integrated over the spectrum in Fourier space.

// The eye's response, in linear sRGB, to interference at a path difference in nanometres.
float3 spectral_sensitivity(float path, float3 shift) {
    float phase = 2 * pi * path * 1e-3; // so that the Gaussians below are per micrometre
    float4 weight = float4(5.4856e-7, 4.4201e-7, 5.2481e-7, 9.7470e-8) / 1.0685e-7;
    float4 centre = float4(1.6810, 1.7953, 2.2084, 2.2399);
    float4 variance = float4(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);
    float4 lobes = weight * sqrt(2 * pi * variance) * cos(centre * phase + shift.xyzx) * exp(-phase * phase * variance);
    float3 xyz = lobes.xyz + float3(lobes.w, 0, 0);
    return float3(dot(xyz, float3(3.2404542, -1.5371385, -0.4985314)), dot(xyz, float3(-0.9692660, 1.8760108, 0.0415560)),
                  dot(xyz, float3(0.0556434, -0.2040259, 1.0572252)));
}

float3 thin_film_fresnel(float3 base_f0, float cosine, float film_ior, float thickness) {
    float ior = lerp(1, film_ior, smoothstep(0, 0.03, thickness));
    float inner_cosine = sqrt(saturate(1 - (1 - cosine * cosine) / (ior * ior)));
    float top = F_Schlick(ior_to_f0(1, ior), 1, cosine).x;

    float3 root = sqrt(clamp(base_f0, 0, 0.9999));
    float3 base_ior = (1 + root) / (1 - root);
    float3 amplitude = (base_ior - ior) / (base_ior + ior);
    float3 bottom = F_Schlick(amplitude * amplitude, 1, inner_cosine);

    float path = 2 * ior * thickness * inner_cosine;
    float3 shift = pi + pi * (1 - step(ior, base_ior));
    float3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    float3 inner = (1 - top) * (1 - top) * bottom / (1 - round_trip);
    float3 first = (inner - (1 - top)) * sqrt(round_trip);
    float3 second = first * sqrt(round_trip);
    return saturate(top + inner + 2 * (first * spectral_sensitivity(path, shift) + second * spectral_sensitivity(2 * path, 2 * shift)));
}
