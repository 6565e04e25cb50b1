#pragma once

#include "renderer/load/models/gltf/hierarchy.h"
#include "renderer/load/models/gltf/meshes.h"

namespace frameproof::gltf {

/// Both of these need the scene's meshes to have been read.

/// Gives the nodes in `shown` their skins, and checks their meshes' joint indices against them.
void read_skins(Asset& asset, Scene& scene, Hierarchy& hierarchy, std::span<const Item> shown);

/// Adds every animation, in the file's order, without the channels of nodes that the scene lacks.
void read_animations(Asset& asset, Scene& scene, const Hierarchy& hierarchy, const Meshes& meshes);

} // namespace frameproof::gltf
