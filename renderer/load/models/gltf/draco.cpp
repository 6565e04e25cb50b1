#include "renderer/core/format.h"
#include "renderer/load/models/gltf/compression.h"

#if FRAMEPROOF_HAS_DRACO
#include <draco/compression/decode.h>
#endif

namespace frameproof::gltf {

#if FRAMEPROOF_HAS_DRACO

namespace {

Component draco_component(draco::DataType type, const Field& place) {
    switch (type) {
    case draco::DT_INT8: return Component::i8;
    case draco::DT_UINT8: return Component::u8;
    case draco::DT_INT16: return Component::i16;
    case draco::DT_UINT16: return Component::u16;
    case draco::DT_UINT32: return Component::u32;
    case draco::DT_FLOAT32: return Component::f32;
    default: place.fail("the Draco attribute has a type that glTF lacks");
    }
}

Rows unpack_attribute(const draco::Mesh& mesh, const Field& id, std::string& storage, ModelBudget& budget) {
    const auto* attribute = mesh.GetAttributeByUniqueId(static_cast<uint32_t>(id.integer(0, UINT32_MAX)));
    if (!attribute) id.fail("the Draco data has no such attribute");
    const Component component = draco_component(attribute->data_type(), id);
    const auto stride = static_cast<size_t>(attribute->byte_stride());
    budget.bytes.spend(mesh.num_points() * stride, id);
    storage.resize(mesh.num_points() * stride);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        if (attribute->mapped_index(point).value() >= attribute->size()) id.fail("the Draco data is damaged");
        attribute->GetMappedValue(point, storage.data() + point.value() * stride);
    }
    return {storage.data(), mesh.num_points(), stride, attribute->num_components(), component};
}

} // namespace

DracoGeometry decode_draco(Asset& asset, const Field& compression) {
    const std::string_view data = asset.view_bytes(asset.item("bufferViews", compression.at("bufferView")));
    draco::DecoderBuffer buffer;
    buffer.Init(data.data(), data.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) compression.fail("the Draco data is damaged: " + decoded.status().error_msg_string());
    const draco::Mesh& mesh = *decoded.value();
    if (mesh.num_faces() == 0) compression.fail("the Draco data has no triangles");

    DracoGeometry geometry;
    asset.budget.indices.spend(uint64_t{3} * mesh.num_faces(), compression);
    geometry.indices.reserve(size_t{3} * mesh.num_faces());
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face)
        for (const draco::PointIndex& point : mesh.face(face)) geometry.indices.push_back(point.value());
    for (const auto& [name, id] : compression.at("attributes").members())
        geometry.attributes.emplace(name, unpack_attribute(mesh, id, geometry.storage.emplace_back(), asset.budget));
    return geometry;
}

#else

DracoGeometry decode_draco(Asset& /*asset*/, const Field& compression) {
    compression.fail("this build of frameproof lacks Draco");
}

#endif

} // namespace frameproof::gltf
