#pragma once

#include "renderer/scene/scene.h"

namespace frameproof {

/// Throws std::logic_error when a scene breaks a promise that the renderer relies on.
void check_invariants(const Scene& scene);

} // namespace frameproof
