#pragma once

#include "renderer/load/models/gltf/hierarchy.h"
#include "renderer/load/models/gltf/meshes.h"

namespace frameproof::gltf {

/// Adds every animation, in the file's order, without the channels of nodes that the scene lacks. The meshes
/// must have been read.
void read_animations(Asset& asset, Scene& scene, const Hierarchy& hierarchy, const Meshes& meshes);

} // namespace frameproof::gltf
