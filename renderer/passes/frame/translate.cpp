#include "renderer/passes/frame/translate.h"

#include <algorithm>

namespace frameproof {
namespace {

/// For the enumerations that list Direct3D's values in Direct3D's order, which starts at 1.
template <class Native, class Ours>
Native counted_from_one(Ours value) {
    return static_cast<Native>(static_cast<int>(value) + 1);
}

template <class Native, size_t Count, class Ours>
Native looked_up(const std::array<Native, Count>& table, Ours value) {
    return table.at(static_cast<size_t>(value));
}

D3D12_BLEND color_factor(BlendFactor factor) {
    constexpr std::array factors{D3D12_BLEND_ZERO,
                                 D3D12_BLEND_ONE,
                                 D3D12_BLEND_SRC_COLOR,
                                 D3D12_BLEND_INV_SRC_COLOR,
                                 D3D12_BLEND_SRC_ALPHA,
                                 D3D12_BLEND_INV_SRC_ALPHA,
                                 D3D12_BLEND_DEST_ALPHA,
                                 D3D12_BLEND_INV_DEST_ALPHA,
                                 D3D12_BLEND_DEST_COLOR,
                                 D3D12_BLEND_INV_DEST_COLOR,
                                 D3D12_BLEND_SRC_ALPHA_SAT,
                                 D3D12_BLEND_BLEND_FACTOR,
                                 D3D12_BLEND_INV_BLEND_FACTOR,
                                 D3D12_BLEND_SRC1_COLOR,
                                 D3D12_BLEND_INV_SRC1_COLOR,
                                 D3D12_BLEND_SRC1_ALPHA,
                                 D3D12_BLEND_INV_SRC1_ALPHA};
    return looked_up(factors, factor);
}

/// Windows refuses a colour factor in the alpha equation.
D3D12_BLEND alpha_factor(BlendFactor factor) {
    switch (factor) {
    case BlendFactor::src_color: return D3D12_BLEND_SRC_ALPHA;
    case BlendFactor::inv_src_color: return D3D12_BLEND_INV_SRC_ALPHA;
    case BlendFactor::dest_color: return D3D12_BLEND_DEST_ALPHA;
    case BlendFactor::inv_dest_color: return D3D12_BLEND_INV_DEST_ALPHA;
    case BlendFactor::src1_color: return D3D12_BLEND_SRC1_ALPHA;
    case BlendFactor::inv_src1_color: return D3D12_BLEND_INV_SRC1_ALPHA;
    default: return color_factor(factor);
    }
}

D3D12_DEPTH_STENCILOP_DESC stencil_face(const StencilFace& face) {
    return {counted_from_one<D3D12_STENCIL_OP>(face.fail), counted_from_one<D3D12_STENCIL_OP>(face.depth_fail),
            counted_from_one<D3D12_STENCIL_OP>(face.pass), counted_from_one<D3D12_COMPARISON_FUNC>(face.compare)};
}

D3D12_TEXTURE_ADDRESS_MODE address_mode(Wrap wrap) {
    return looked_up(std::array{D3D12_TEXTURE_ADDRESS_MODE_WRAP, D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
                                D3D12_TEXTURE_ADDRESS_MODE_MIRROR, D3D12_TEXTURE_ADDRESS_MODE_BORDER},
                     wrap);
}

} // namespace

void apply_state(gpu::GraphicsState& pipeline, const RenderState& state, const Conventions& conventions) {
    pipeline.rasterizer.FillMode = state.wireframe ? D3D12_FILL_MODE_WIREFRAME : D3D12_FILL_MODE_SOLID;
    pipeline.rasterizer.CullMode = counted_from_one<D3D12_CULL_MODE>(state.cull);
    D3D12_DEPTH_STENCIL_DESC& depth = pipeline.depth_stencil;
    depth.DepthEnable = TRUE;
    depth.DepthFunc = counted_from_one<D3D12_COMPARISON_FUNC>(
        state.depth_compare.value_or(conventions.reversed_z ? Compare::greater_equal : Compare::less_equal));
    depth.DepthWriteMask = state.depth_write ? D3D12_DEPTH_WRITE_MASK_ALL : D3D12_DEPTH_WRITE_MASK_ZERO;
    if (state.stencil) {
        depth.StencilEnable = TRUE;
        depth.StencilReadMask = state.stencil->read_mask;
        depth.StencilWriteMask = state.stencil->write_mask;
        depth.FrontFace = stencil_face(state.stencil->front);
        depth.BackFace = stencil_face(state.stencil->back);
    }
    apply_blend(pipeline, state.blend);
    pipeline.blend.RenderTargetWriteMask = state.write_mask;
}

void apply_blend(gpu::GraphicsState& pipeline, const std::optional<Blend>& blend) {
    if (!blend) return;
    pipeline.blend.BlendEnable = TRUE;
    pipeline.blend.SrcBlend = color_factor(blend->color.source);
    pipeline.blend.DestBlend = color_factor(blend->color.destination);
    pipeline.blend.BlendOp = counted_from_one<D3D12_BLEND_OP>(blend->color.op);
    pipeline.blend.SrcBlendAlpha = alpha_factor(blend->alpha.source);
    pipeline.blend.DestBlendAlpha = alpha_factor(blend->alpha.destination);
    pipeline.blend.BlendOpAlpha = counted_from_one<D3D12_BLEND_OP>(blend->alpha.op);
}

D3D12_SAMPLER_DESC sampler_desc(const Sampler& sampler, bool compares) {
    const auto type = [](bool linear) { return linear ? D3D12_FILTER_TYPE_LINEAR : D3D12_FILTER_TYPE_POINT; };
    const auto reduction = compares ? D3D12_FILTER_REDUCTION_TYPE_COMPARISON : D3D12_FILTER_REDUCTION_TYPE_STANDARD;
    // Not 0: some drivers tell minification from magnification by the clamped level.
    constexpr float first_level_only = 0.25F;
    const float border = sampler.border == BorderColor::white ? 1 : 0;
    return {.Filter = sampler.anisotropy > 1
                          ? D3D12_ENCODE_ANISOTROPIC_FILTER(reduction)
                          : D3D12_ENCODE_BASIC_FILTER(type(sampler.minify == Filter::linear),
                                                      type(sampler.magnify == Filter::linear),
                                                      type(sampler.mip == MipFilter::linear), reduction),
            .AddressU = address_mode(sampler.wrap_u),
            .AddressV = address_mode(sampler.wrap_v),
            .AddressW = address_mode(sampler.wrap_w.value_or(sampler.wrap_u)),
            .MaxAnisotropy = sampler.anisotropy,
            .ComparisonFunc = counted_from_one<D3D12_COMPARISON_FUNC>(compares ? sampler.compare : Compare::never),
            .BorderColor = {border, border, border, sampler.border == BorderColor::transparent ? 0.0F : 1.0F},
            .MaxLOD = sampler.mip == MipFilter::none ? first_level_only : D3D12_FLOAT32_MAX};
}

D3D12_SAMPLER_DESC sampler_desc(const D3D12_STATIC_SAMPLER_DESC& fixed) {
    const float border = fixed.BorderColor == D3D12_STATIC_BORDER_COLOR_OPAQUE_WHITE ? 1 : 0;
    const float alpha = fixed.BorderColor == D3D12_STATIC_BORDER_COLOR_TRANSPARENT_BLACK ? 0 : 1;
    const auto comparison =
        D3D12_DECODE_IS_COMPARISON_FILTER(fixed.Filter) ? fixed.ComparisonFunc : D3D12_COMPARISON_FUNC_NEVER;
    return {fixed.Filter,     fixed.AddressU,      fixed.AddressV, fixed.AddressW,
            fixed.MipLODBias, fixed.MaxAnisotropy, comparison,     {border, border, border, alpha},
            fixed.MinLOD,     fixed.MaxLOD};
}

D3D12_PRIMITIVE_TOPOLOGY_TYPE topology_type(D3D_PRIMITIVE_TOPOLOGY topology) {
    if (topology == D3D_PRIMITIVE_TOPOLOGY_POINTLIST) return D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT;
    return topology <= D3D_PRIMITIVE_TOPOLOGY_LINESTRIP ? D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE
                                                        : D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
}

D3D_PRIMITIVE_TOPOLOGY primitive_topology(Primitive primitive) {
    return counted_from_one<D3D_PRIMITIVE_TOPOLOGY>(primitive);
}

D3D_PRIMITIVE_TOPOLOGY primitive_topology(Topology topology) {
    return looked_up(std::array{D3D_PRIMITIVE_TOPOLOGY_POINTLIST, D3D_PRIMITIVE_TOPOLOGY_LINELIST,
                                D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST},
                     topology);
}

} // namespace frameproof
