#pragma once

#include "renderer/load/container/components/binding_values.h"

namespace frameproof {

/// What a custom material and a pass have in common.
struct ShaderProperties {
    [[nodiscard]] ShaderCode code(Assembly& assembly, const values::FileName& file, const std::string& entry) const;
    [[nodiscard]] ShaderBindings bindings(Assembly& assembly) const;

    values::FileName shader;
    ShaderCode options; // with no file, code or entry point
    std::vector<values::Entry<ConstantValue>> constants;
    std::vector<values::Entry<std::vector<values::PendingView>>> resources;
    std::vector<values::Entry<Sampler>> samplers;
};

ShaderProperties read_shader(Properties& in);

/// The stages of a custom material or a draw pass.
struct StageProperties {
    struct Stage {
        std::optional<values::FileName> file;
        std::optional<std::string> entry;
    };
    [[nodiscard]] GeometryShaders geometry_shaders(Assembly& assembly, const ShaderProperties& shader) const;

    std::array<Stage, 4> stages; // vertex, hull, domain and geometry
    std::string pixel_entry;
    std::vector<values::Entry<std::variant<std::string, Ref>>> inputs;
};

StageProperties read_stages(Properties& in);

} // namespace frameproof
