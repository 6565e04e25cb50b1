#pragma once

#include "renderer/load/models/gltf/primitive.h"
#include "renderer/load/models/gltf/textures.h"

namespace frameproof::gltf {

struct ReadMaterial {
    Material material;
    VertexNeeds needs;
};

/// An item of "materials", with its KHR_materials_* extensions.
ReadMaterial read_material(const Item& item, Textures& textures);

} // namespace frameproof::gltf
