#pragma once

#include "renderer/scene/input.h"
#include "renderer/scene/options.h"

namespace frameproof {

/// Loads and validates a scene, a model or a pixel shader, chosen by the file's extension. The result's settings are
/// the defaults, replaced by the file's own, replaced by `options`. Needs no device. Throws InputError.
Input load_input(const std::filesystem::path& path, const Options& options = {});

} // namespace frameproof
