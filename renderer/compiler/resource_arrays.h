#pragma once

#include "renderer/compiler/tokens.h"

/// vkd3d has no arrays of resources in shader model 5.1, and cannot index one at run time in 5.0. So each element
/// becomes a resource of its own, a run-time index becomes a chain of branches, and reflection joins the elements
/// again.
namespace frameproof {

struct Shader;

/// False, with nothing changed, when there is no array or one is used in a way that this does not know.
bool split_resource_arrays(HlslTokens& tokens);

void join_resource_arrays(Shader& shader);

} // namespace frameproof
