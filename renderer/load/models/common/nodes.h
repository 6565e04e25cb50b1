#pragma once

#include "renderer/scene/scene.h"

namespace frameproof {

/// Turns +Z into +Y, and -Y into +Z: the front in Blender, 3ds Max and CAD programs.
inline constexpr glm::dmat4 z_up_to_y_up{1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1};

/// Decomposes a node's matrix, which an animated node cannot have. A shear is lost.
void replace_matrix_with_transform(Node& node);

} // namespace frameproof
