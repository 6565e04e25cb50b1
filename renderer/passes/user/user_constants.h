#pragma once

#include "renderer/passes/frame/pass.h"
#include "renderer/passes/user/builtin_values.h"

namespace frameproof {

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
    };
    /// Returns whether the constant got a value.
    bool assign(SceneResources& resources, Block& block, const ShaderConstant& constant,
                const ShaderBindings& bindings);

    const gpu::Program* program_;
    int iteration_;
    std::vector<Block> blocks_;
    bool per_object_ = false;
};

} // namespace frameproof
