#pragma once

#include "renderer/passes/frame/pass.h"

// The passes of a frame, in the order in which they run. Each function is in a file of its own, and adds as many
// passes as the input needs, often none.
#define FRAMEPROOF_PASSES(PASS)                                                                                        \
    PASS(add_clear_pass)                                                                                               \
    PASS(add_early_user_passes)                                                                                        \
    PASS(add_shadow_pass)                                                                                              \
    PASS(add_sky_passes)                                                                                               \
    PASS(add_ray_passes)                                                                                               \
    PASS(add_backdrop_passes)                                                                                          \
    PASS(add_scene_passes)                                                                                             \
    PASS(add_resolve_passes)                                                                                           \
    PASS(add_late_user_passes)                                                                                         \
    PASS(add_downsample_pass)                                                                                          \
    PASS(add_readback_pass)

namespace frameproof {

#define FRAMEPROOF_DECLARE(add) void add(SceneResources& resources, Passes& passes);
FRAMEPROOF_PASSES(FRAMEPROOF_DECLARE)
#undef FRAMEPROOF_DECLARE

/// The passes that an input needs, each with a name of its own.
Passes assemble_passes(SceneResources& resources);

} // namespace frameproof
