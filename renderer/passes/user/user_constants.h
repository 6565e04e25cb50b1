#pragma once

#include "renderer/passes/frame/pass.h"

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

/// The constant buffers of a user's program, laid out by reflection. A buffer of the scene fills one whole. Otherwise a
/// constant takes the shader's own value, the scene's, or the built-in one of its name.
class UserConstants {
public:
    /// Throws InputError for a value that fits no constant, and for a constant that is read but has no value.
    UserConstants(Pass& pass, const gpu::Program& program, const ShaderBindings& bindings, int iteration = 0);

    void set(const FrameContext& frame, Size resolution, std::optional<uint32_t> instance = {}) const;
    /// Draws a batch whose mesh is bound: one instance at a time, if the constants depend on the object.
    void draw(const FrameContext& frame, Size resolution, const Batch& batch) const;

private:
    struct Block {
        UINT parameter = 0;
        std::string bytes;
        gpu::Buffer* buffer = nullptr; // in place of the bytes
        std::vector<std::pair<const ShaderConstant*, BuiltinValue>> builtins;
        std::vector<std::pair<const ShaderConstant*, ConstantValue>> timed;
        const ShaderConstant* step = nullptr; // of ASSERT and PRINT; the pass gets its last name after it is made
    };
    /// Returns whether the constant got a value.
    bool assign(SceneResources& resources, Block& block, const ShaderConstant& constant,
                const ShaderBindings& bindings);

    const Pass* pass_;
    const gpu::Program* program_;
    int iteration_;
    std::vector<Block> blocks_;
    bool per_object_ = false;
};

} // namespace frameproof
