#pragma once

#include "renderer/scene/mesh.h"

#include <span>

namespace frameproof::gltf {

/// A primitive's "mode", with glTF's values.
enum class Mode : uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

Topology topology_of(Mode mode);
bool is_list(Mode mode);
/// The number of indices in the whole points, lines or triangles that `count` vertices make.
size_t list_length(Mode mode, size_t count);
/// A strip, fan or loop as a list with the same winding.
std::vector<uint32_t> to_list(Mode mode, std::span<const uint32_t> indices);

} // namespace frameproof::gltf
