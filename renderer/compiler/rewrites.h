#pragma once

#include "renderer/compiler/tokens.h"

/// Small changes to preprocessed HLSL that keep its meaning, and that let the built-in compiler take it.
namespace frameproof {

/// Joins adjacent strings, makes a `const` global that is computed from another one `static`, and keeps tanh from
/// overflowing.
void rewrite_for_any_compiler(HlslTokens& tokens);

/// Spells what FXC has and vkd3d lacks with what vkd3d has.
void rewrite_for_vkd3d(HlslTokens& tokens);

/// One of those: makes `a - b` right when a is a float and b is unsigned.
void convert_before_subtracting(HlslTokens& tokens);
/// Another: loads and atomics on buffers and writable textures, and the indexing of multisampled textures.
void rewrite_resource_methods(HlslTokens& tokens);

/// The globals that are `const`, have an initialiser, and are not `static`.
std::vector<std::string> const_globals(std::span<const HlslToken> tokens);

/// The names that are declared as RWByteAddressBuffer.
std::vector<std::string> writable_raw_buffers(const HlslTokens& tokens);

/// What a line of source uses that no rewrite makes up for, such as "wave operations". Empty when nothing is known.
std::string feature_beyond_vkd3d(std::span<const HlslToken> line);

} // namespace frameproof
