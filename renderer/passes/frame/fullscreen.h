#pragma once

#include "renderer/passes/frame/pass.h"

namespace frameproof {

/// One triangle that covers the targets, with the outputs that the pixel shader takes. `name` is for messages.
SharedShader fullscreen_vertex_shader(RenderContext& context, const Shader& pixel, std::string_view name);

/// A built-in pixel shader that runs over the whole of one target.
class FullscreenStep {
public:
    /// Declares what it reads and writes to `pass`. `views` are as for Pass::builtin_tables.
    FullscreenStep(Pass& pass, const BuiltinShader& shader, const gpu::TargetView& target,
                   const std::map<std::string, gpu::View>& views = {}, const std::optional<Blend>& blend = {});

    /// With `only`, the rest of the target stays as it is.
    void operator()(const FrameContext& frame, D3D12_GPU_VIRTUAL_ADDRESS constants = 0,
                    const D3D12_RECT* only = nullptr) const;
    [[nodiscard]] const gpu::TargetView& target() const { return target_; }

private:
    gpu::TargetView target_;
    std::shared_ptr<const gpu::Program> program_;
    gpu::Pipeline pipeline_;
    gpu::ResourceTables tables_;
};

/// One entry point of filters.hlsl, from a texture into a target.
FullscreenStep filter_step(Pass& pass, const std::string& entry, const gpu::TextureView& source,
                           const gpu::TargetView& target, const Macros& macros = {});
/// The step that averages samples and pixels in linear light, and changes the encoding and the kind of alpha.
FullscreenStep conversion(Pass& pass, const Picture& from, const Picture& to);

} // namespace frameproof
