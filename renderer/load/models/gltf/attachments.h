#pragma once

#include "renderer/load/models/gltf/asset.h"
#include "renderer/scene/scene.h"

/// What a node can carry besides a mesh.
namespace frameproof::gltf {

/// An item of "cameras", not yet on a node.
Camera read_camera(const Field& field);
/// From a node's KHR_lights_punctual object.
Light read_light(Asset& asset, const Field& attachment);
/// From a node's EXT_mesh_gpu_instancing object. Each instance costs `part_count` of the budget.
Instances read_instances(Asset& asset, const Field& instancing, size_t part_count);

} // namespace frameproof::gltf
