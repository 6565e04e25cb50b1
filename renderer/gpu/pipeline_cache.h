#pragma once

#include "renderer/gpu/program.h"

#include <mutex>

namespace frameproof::gpu {

/// All of a graphics pipeline but its shaders. The default draws filled triangles with no test and no blending.
struct GraphicsState {
    GraphicsState();

    std::vector<D3D12_INPUT_ELEMENT_DESC> inputs; // their semantic names are literals, or the vertex shader's own
    D3D12_PRIMITIVE_TOPOLOGY_TYPE topology = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
    D3D12_RASTERIZER_DESC rasterizer;
    D3D12_DEPTH_STENCIL_DESC depth_stencil;
    D3D12_RENDER_TARGET_BLEND_DESC blend;
    std::vector<DXGI_FORMAT> color_formats;
    DXGI_FORMAT depth_format = DXGI_FORMAT_UNKNOWN;
    UINT samples = 1;
};

/// Whether the input assembler makes a vertex shader's input itself.
inline bool is_generated(const SignatureElement& input) {
    return input.semantic == "sv_vertexid" || input.semantic == "sv_instanceid";
}

using Pipeline = ComPtr<ID3D12PipelineState>;

/// Programs and pipelines, made once for each device. When it has grown large it forgets them all; what is in use
/// lives on in its users. Safe on any thread.
class PipelineCache {
public:
    explicit PipelineCache(Device& device) : device_(device) {}

    /// `name` is for messages.
    std::shared_ptr<const Program> program(const std::vector<SharedShader>& stages, std::string_view name);
    Pipeline graphics(const std::shared_ptr<const Program>& program, const GraphicsState& state, std::string_view name);
    Pipeline compute(const std::shared_ptr<const Program>& program, std::string_view name);
    /// For indirect dispatches.
    ID3D12CommandSignature* dispatch_signature();
    [[nodiscard]] size_t size() const;
    void trim();

private:
    void check_created(HRESULT result, std::string_view name) const;

    Device& device_;
    mutable std::mutex mutex_;
    std::map<std::vector<SharedShader>, std::shared_ptr<const Program>> programs_;
    std::map<std::pair<std::shared_ptr<const Program>, std::string>, Pipeline> pipelines_;
    ComPtr<ID3D12CommandSignature> dispatch_signature_;
};

} // namespace frameproof::gpu
