#pragma once

#include "renderer/load/models/gltf/asset.h"

namespace frameproof::gltf {

/// Adds up what the JSON declares for these nodes and for the animations, and refuses a total past a limit before any
/// of it is allocated. An accessor needs no data, so a tiny file can declare gigabytes.
void refuse_declared_excess(const Asset& asset, std::span<const Item> shown);

} // namespace frameproof::gltf
