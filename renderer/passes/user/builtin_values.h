#pragma once

#include "renderer/passes/frame/frame_context.h"

namespace frameproof {

/// What a built-in value depends on, beside the frame.
struct DrawState {
    Size resolution;
    int iteration = 0;
    std::optional<uint32_t> instance; // in the draw list
};

/// One of builtin_value_names, in the scene's conventions.
class BuiltinValue {
public:
    static std::optional<BuiltinValue> named(std::string_view name);

    /// Whether it replaces a constant's own initialiser.
    [[nodiscard]] bool overrides_initialiser() const;
    [[nodiscard]] bool per_object() const {
        return name_.find("world") != std::string_view::npos || name_ == "normal_matrix";
    }
    [[nodiscard]] bool needs_previous_frame() const { return name_.starts_with("previous_"); }
    /// A vector is the matrix's first row.
    [[nodiscard]] glm::dmat4 evaluate(const FrameContext& frame, const DrawState& draw) const;

private:
    explicit BuiltinValue(const std::string_view& listed) : name_(listed), index_(&listed - builtin_value_names) {}

    std::string_view name_;
    ptrdiff_t index_;
};

} // namespace frameproof
