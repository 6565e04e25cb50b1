// Light with a share of the background behind it, as premultiplied colour.

// Glass tints what is behind it, and alpha cannot. The part that all channels pass becomes transparency, in a, and the
// rest light of its own, which is right over a white page.
float4 split_transmittance(float3 transmittance) {
    float grey = min(transmittance.r, min(transmittance.g, transmittance.b));
    return float4((transmittance - grey) / view.exposure, grey);
}

float4 tone_map_premultiplied(float3 light, float alpha) {
#ifdef SCENE_LINEAR
    return float4(tone_map(light), alpha);
#else
#ifdef TRANSLUCENT_GLASS
    alpha = max(alpha, largest(tone_map(light))); // a highlight hides the page
#endif
    return float4(tone_map(light / max(alpha, 1e-6)) * alpha, alpha);
#endif
}
