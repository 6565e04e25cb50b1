#include "renderer/load/models/common/model_options.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/image/color.h"

namespace frameproof {

ModelOptions ModelOptions::from(const Settings& settings) {
    return {
        settings.scene, settings.variant, settings.policy().allows(DiagnosticKind::guess), settings.ignored_extensions,
        settings.up,    settings.color};
}

void ModelOptions::tolerate(std::string_view place, std::string_view fault, std::string_view remedy) const {
    constexpr size_t most_warnings = 100;
    if (const size_t count = ++*fault_count; count <= most_warnings || !lenient)
        frameproof::tolerate(
            place, fault, format_text("{}{}", remedy, count == most_warnings ? "; further faults are not listed" : ""));
}

void ModelOptions::tolerate(const Diagnostic& fault, std::string_view remedy) const {
    if (fault.kind == DiagnosticKind::guess) throw InputError(fault); // it names its remedy already
    tolerate(fault.place, fault.cause, remedy);
}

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
