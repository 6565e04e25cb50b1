#pragma once

#include "renderer/compiler/stage.h"
#include "renderer/compiler/tokens.h"

#include <map>
#include <optional>

namespace frameproof {

/// A top-level function, variable, struct or constant buffer of preprocessed HLSL. It is found by its brackets alone:
/// whether the source is right is for the compiler to say.
struct HlslDeclaration {
    /// What follows the name in `[name(...)]`, brackets included. The name is in lower case.
    [[nodiscard]] std::optional<std::span<const HlslToken>> attribute(std::string_view name) const;
    /// Of a function with a body.
    [[nodiscard]] std::string_view function_name() const;
    /// The name and the initialiser of each variable that has one and is not `static`.
    [[nodiscard]] std::vector<std::pair<std::string, std::span<const HlslToken>>> initialised_globals() const;

    std::span<const HlslToken> attributes;
    std::span<const HlslToken> head; // up to the body or the semicolon; a variable's initialiser is part of it
    std::span<const HlslToken> body; // inside the braces
    bool has_body = false;
};

std::vector<HlslDeclaration> top_level_declarations(std::span<const HlslToken> tokens);

/// Null when no function of that name has a body.
const HlslDeclaration* find_function(const std::vector<HlslDeclaration>& declarations, std::string_view name);

/// The globals and members of constant buffers that have an initialiser and are not `static`, with whether each is
/// `const`.
std::map<std::string, bool> initialised_constants(std::span<const HlslToken> tokens);

/// Takes every root signature out of the source, and returns the entry point's. Joins neighbouring strings.
std::string take_root_signature(HlslTokens& tokens, std::string_view entry);
/// Whether it has a ConstantBuffer or a register space.
bool needs_model_5_1(const HlslTokens& tokens);

/// The stage of an entry point, by its attributes and the semantics of its outputs.
ShaderStage infer_stage(const std::vector<HlslDeclaration>& declarations, const HlslDeclaration& function);

} // namespace frameproof
