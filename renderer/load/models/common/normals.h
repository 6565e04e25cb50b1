#pragma once

#include "renderer/scene/mesh.h"

#include <string_view>

namespace frameproof {

/// Exporters write a normal of length 0, or NaN, where they have none. Drops the normals when all are such, and
/// otherwise takes those from the faces. Gives every normal length 1. `where` is for the warning about NaN.
void repair_normals(Mesh& mesh, std::string_view where);

} // namespace frameproof
