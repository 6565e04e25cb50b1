#include "renderer/load/models/common/plain_material.h"

#include "renderer/image/color.h"

namespace frameproof {

Material plain_material() {
    Material material;
    material.metallic = 0;
    material.roughness = 0.6F;
    material.state.cull = Cull::none;
    return material;
}

Material default_material(const ModelOptions& options) {
    Material material = plain_material();
    material.base_color = {0.5F, 0.5F, 0.5F, 1};
    if (const auto color = options.color)
        material.base_color = {from_srgb8(color->r), from_srgb8(color->g), from_srgb8(color->b), 1};
    return material;
}

} // namespace frameproof
