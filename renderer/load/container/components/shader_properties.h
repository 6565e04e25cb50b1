#pragma once

#include "renderer/load/container/wiring/assembly.h"
#include "renderer/load/container/wiring/properties.h"

namespace frameproof {

/// What a custom material and a pass have in common.
struct ShaderProperties {
    [[nodiscard]] ShaderCode code(Assembly& assembly, const values::FileName& file, const std::string& entry) const;
    [[nodiscard]] ShaderBindings bindings(Assembly& assembly) const;

    values::FileName shader;
    std::vector<std::string> defines;
    std::optional<std::string> shader_model;
    std::vector<std::string> compiler_options;
    std::vector<values::Entry<std::vector<double>>> constants;
    std::vector<values::Entry<std::variant<Ref, FrameTexture>>> resources;
    std::vector<values::Entry<Sampler>> samplers;
};

ShaderProperties read_shader(Properties& in);

} // namespace frameproof
