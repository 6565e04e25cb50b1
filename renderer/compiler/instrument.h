#pragma once

#include "renderer/compiler/preprocessor.h"
#include "renderer/scene/settings.h"
#include "renderer/scene/user_shader.h"

#include <functional>

namespace frameproof {

/// The buffer that an instrumented shader writes.
inline constexpr std::string_view shader_log_name = "frameproof_log";
/// What one value takes of it: the type, and four rows of four.
inline constexpr uint32_t logged_value_words = 17;
/// As HLSL would write it, such as "(1, 0.5)". Empty for a value that was never set.
std::string logged_value_text(std::span<const uint32_t> words);

/// The constant that tells a shader's ASSERT and PRINT where in the frame they run.
inline constexpr std::string_view shader_step_name = "frameproof_step";
inline constexpr uint32_t step_iteration_bits = 10;
/// Never 0.
uint32_t shader_step(std::string_view pass, int iteration);

/// One use of a macro of <frameproof/test.hlsli> or <frameproof/debug.hlsli>.
struct CheckSite {
    /// Such as "EXPECT_EQ(a, b)".
    [[nodiscard]] std::string text() const;

    std::string place; // "FILE:LINE"
    std::string macro;
    std::vector<std::string> arguments;
};

/// A user's shader, preprocessed so that those macros call functions of ours. Only frameproof's own preprocessor can
/// tell the sites apart, so any compiler gets its output. Failures are an InputError.
class InstrumentedShader {
public:
    InstrumentedShader(const ShaderCode& code, ShaderStage stage, const Settings& settings, bool has_tests);

    /// Gives each site the number that `number_of` returns for it and for the index of its token.
    void number_sites(const std::function<uint32_t(CheckSite, size_t)>& number_of);
    /// Makes the entry point tell ASSERT and PRINT its thread, pixel, vertex or primitive.
    void pass_thread_id();
    /// The shader between files of renderer/shaders, after `macros`. It needs no define and no include folder.
    [[nodiscard]] ShaderCode code(const std::string& macros, std::string_view before,
                                  std::string_view after = "") const;

    PreprocessedSource source; // a token may be given other text, or none
    std::vector<Path> files;   // that it includes

private:
    [[nodiscard]] std::string free_register(char letter, int last) const;

    ShaderCode code_;
    CompileRequest request_;
};

} // namespace frameproof
