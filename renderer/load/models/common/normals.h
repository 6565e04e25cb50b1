#pragma once

#include "renderer/scene/mesh.h"

namespace frameproof {

/// Exporters write a normal of length 0 where they have none. Drops the normals when all are such, and otherwise
/// takes those from the faces. Gives every normal length 1.
void repair_normals(Mesh& mesh);

} // namespace frameproof
