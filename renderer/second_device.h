#pragma once

#include "renderer/passes/frame/render_context.h"
#include "renderer/scene/input.h"

#include <future>

namespace frameproof {

/// lavapipe compiles each shader at its first draw, one after another, and keeps the code in a cache on disk. When
/// the first input of `context` has several new shaders, this draws it on a second device too: small, and from the
/// last draw to the first. The two meet in the middle, and find the other half in the cache.
/// Nothing of that picture is used. The future is empty where it would not help, and its destructor waits.
std::future<void> compile_on_second_device(const RenderContext& context, const Input& input);

} // namespace frameproof
