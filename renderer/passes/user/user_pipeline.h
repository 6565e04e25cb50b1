#pragma once

#include "renderer/passes/frame/pass.h"

namespace frameproof {

/// Refuses a pixel shader that would leave a target undefined, and masks the channels that it does not write.
/// Returns PassInfo::unbound_output.
std::string fit_pixel_outputs(gpu::GraphicsState& state, const Shader& pixel, const std::optional<Blend>& blend,
                              std::string_view name);

/// A user's stages before the rasteriser, and what feeds them. Failures are an InputError.
class UserGeometry {
public:
    /// Without a mesh, only buffers feed the vertex shader. It reads `vertices` from each.
    UserGeometry(Pass& pass, const GeometryShaders& shaders, bool has_mesh, size_t vertices);

    /// Those stages, and the pixel shader if there is one.
    [[nodiscard]] std::vector<SharedShader> stages_with(const SharedShader& pixel) const;
    /// Sets the input layout and the kind of topology. Returns the topology to draw with, which is `given` unless the
    /// shaders take patches or adjacency.
    D3D_PRIMITIVE_TOPOLOGY fit(gpu::GraphicsState& state, D3D_PRIMITIVE_TOPOLOGY given) const;
    /// Whether a stage after the vertex shader decides what is rasterised.
    [[nodiscard]] bool makes_primitives() const { return stages_.size() > 1; }
    [[nodiscard]] bool is_fed_by(const gpu::Resource& resource) const;
    void bind_buffers(gpu::CommandList& list) const;

private:
    std::string name_;
    std::vector<SharedShader> stages_;
    std::vector<D3D12_INPUT_ELEMENT_DESC> layout_;
    std::vector<std::pair<gpu::Buffer*, UINT>> streams_; // each with its stride
};

} // namespace frameproof
