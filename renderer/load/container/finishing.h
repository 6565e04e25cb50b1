#pragma once

#include "renderer/load/container/wiring/assembly.h"

namespace frameproof {

/// Throws InputError at `file` when the scene has neither geometry nor a pass.
void refuse_empty_scene(const Scene& scene, const Field& file);

/// Settles what depends on the whole scene, once every object is placed, and takes the scene out of the assembly.
Scene finish_scene(Assembly& assembly, const Field& file);

} // namespace frameproof
