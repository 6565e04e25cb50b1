#pragma once

#include "renderer/compiler/tokens.h"

/// Small changes to preprocessed HLSL that keep its meaning, and that let the built-in compiler take it.
namespace frameproof {

struct Shader;

/// Spells what FXC has and vkd3d lacks with what vkd3d has.
void rewrite_for_vkd3d(HlslTokens& tokens);

/// One of those: loads and atomics on buffers and writable textures, and the indexing of multisampled textures.
void rewrite_resource_methods(HlslTokens& tokens);

/// The names that are declared as RWByteAddressBuffer.
std::vector<std::string> writable_raw_buffers(const HlslTokens& tokens);

/// vkd3d has no arrays of resources in shader model 5.1, and cannot index one at run time in 5.0. So each element
/// becomes a resource of its own, and a run-time index a chain of branches. False, with nothing changed, when there is
/// no array or one is used in a way that this does not know.
bool split_resource_arrays(HlslTokens& tokens);
/// Makes those elements an array again.
void join_resource_arrays(Shader& shader);

} // namespace frameproof
