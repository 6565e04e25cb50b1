#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <optional>

namespace frameproof {

enum class Cull : uint8_t { none, front, back };
enum class Compare : uint8_t { never, less, equal, less_equal, greater, not_equal, greater_equal, always };
enum class StencilOp : uint8_t { keep, zero, replace, increment_clamp, decrement_clamp, invert, increment, decrement };
enum class BlendOp : uint8_t { add, subtract, reverse_subtract, min, max };
enum class BlendFactor : uint8_t {
    zero,
    one,
    src_color,
    inv_src_color,
    src_alpha,
    inv_src_alpha,
    dest_alpha,
    inv_dest_alpha,
    dest_color,
    inv_dest_color,
    src_alpha_saturate,
    constant,
    inv_constant,
    src1_color, // these four take SV_Target1 of a user's pixel shader
    inv_src1_color,
    src1_alpha,
    inv_src1_alpha
};

struct BlendEquation {
    BlendFactor source;
    BlendFactor destination;
    BlendOp op = BlendOp::add;

    auto operator<=>(const BlendEquation&) const = default;
};

/// In linear light. The default is the "over" operator. In `alpha`, a colour factor stands for its alpha.
struct Blend {
    /// Whether it takes the pixel shader's second output.
    [[nodiscard]] bool is_dual_source() const {
        return std::max({color.source, color.destination, alpha.source, alpha.destination}) >= BlendFactor::src1_color;
    }

    BlendEquation color{BlendFactor::src_alpha, BlendFactor::inv_src_alpha};
    BlendEquation alpha{BlendFactor::one, BlendFactor::inv_src_alpha};

    auto operator<=>(const Blend&) const = default;
};

struct StencilFace {
    Compare compare = Compare::always;
    StencilOp pass = StencilOp::keep;
    StencilOp fail = StencilOp::keep;
    StencilOp depth_fail = StencilOp::keep;

    auto operator<=>(const StencilFace&) const = default;
};

/// The stencil buffer starts each frame at 0.
struct Stencil {
    StencilFace front;
    StencilFace back;
    uint8_t reference = 0;
    uint8_t read_mask = 0xFF;
    uint8_t write_mask = 0xFF;

    auto operator<=>(const Stencil&) const = default;
};

/// The fixed-function state of a draw.
struct RenderState {
    Cull cull = Cull::back; // a back face is lit with its normal reversed
    bool wireframe = false;
    std::optional<Compare> depth_compare; // by default, what is as near or nearer passes
    bool depth_write = true;              // loaders clear it for blended materials
    std::optional<Stencil> stencil;
    std::optional<Blend> blend;
    uint8_t write_mask = 0xF; // red 1, green 2, blue 4, alpha 8

    auto operator<=>(const RenderState&) const = default;
};

} // namespace frameproof
