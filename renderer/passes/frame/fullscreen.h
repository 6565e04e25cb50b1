#pragma once

#include "renderer/passes/frame/pass.h"

namespace frameproof {

/// One triangle that covers the targets, with the outputs that the pixel shader takes. `name` is for messages.
SharedShader fullscreen_vertex_shader(RenderContext& context, const Shader& pixel, std::string_view name);

/// A pixel shader that runs over the whole of the bound targets.
class FullscreenPipeline {
public:
    /// `name` is for messages.
    FullscreenPipeline(RenderContext& context, const SharedShader& pixel, const gpu::GraphicsState& state,
                       std::string_view name);

    [[nodiscard]] const gpu::Program& program() const { return *program_; }
    /// The caller then sets the program's parameters, and calls draw().
    void bind(gpu::CommandList& list) const;
    static void draw(gpu::CommandList& list) { list.draw(3, 1, 0, 0); }

private:
    std::shared_ptr<const gpu::Program> program_;
    gpu::Pipeline pipeline_;
};

/// One entry point of filters.hlsl, from a texture into a target.
class FilterStep {
public:
    FilterStep(Pass& pass, std::string entry, const gpu::TextureView& source, const gpu::TargetView& destination,
               Macros macros = {});
    /// With `only`, the rest of the target stays as it is.
    void record(gpu::CommandList& list, const D3D12_RECT* only = nullptr) const;

private:
    gpu::TargetView destination_;
    FullscreenPipeline pipeline_;
    gpu::ResourceTables tables_;
};

/// The step that averages samples and pixels in linear light, and changes the encoding and the kind of alpha.
FilterStep conversion(Pass& pass, const Picture& from, const Picture& to);

} // namespace frameproof
