#pragma once

#include "renderer/load/models/gltf/accessor.h"

#include <list>
#include <map>

namespace frameproof::gltf {

/// The bytes of a buffer view, from its KHR_ or EXT_meshopt_compression object and the data that this names.
std::string decode_meshopt(const Field& compression, std::string_view data, ModelBudget& budget);

struct DracoGeometry {
    std::vector<uint32_t> indices;
    std::map<std::string, Rows, std::less<>> attributes;
    std::list<std::string> storage; // what the attributes point into
};

/// A primitive's geometry, from its KHR_draco_mesh_compression object.
DracoGeometry decode_draco(Asset& asset, const Field& compression);

} // namespace frameproof::gltf
