// The classic material. light.h gives its formula.

float3 shade(Surface s) {
    float3 color = s.emissive + s.color * environment_irradiance(s.normal) * s.occlusion;
#ifdef LIGHT_COUNT
    [LIGHT_LOOP] for (int index = 0; index < LIGHT_COUNT; ++index) {
        LightSample light = evaluate_light(lights[index], s.position, s.geometric_normal);
        float n_dot_l = dot(s.normal, light.direction);
        float highlight = pow(max(dot(s.normal, unit(s.to_viewer + light.direction)), 1e-7), material.shininess);
        color += light.irradiance * (s.color * saturate(n_dot_l) + s.specular_color * (n_dot_l > 0 ? highlight : 0));
    }
#endif
    return color;
}
