#include "renderer/load/models/gltf/compression.h"

#include "renderer/core/format.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

namespace frameproof::gltf {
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

std::string decode_meshopt(const Field& compression, std::string_view data, ModelBudget& budget) {
    enum Codec : uint8_t { attributes, triangles };
    enum Filter : uint8_t { none, octahedral, quaternion, exponential, color };
    constexpr std::string_view modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    constexpr std::string_view filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"};
    using Decoder = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
    constexpr Decoder decoders[] = {meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    constexpr decltype(&meshopt_decodeFilterOct) filter_decoders[] = {
        nullptr, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp, meshopt_decodeFilterColor};
    constexpr size_t best_ratio = 1024; // 256 equal bytes take two bits

    const size_t mode = compression.at("mode").choice(modes);
    const auto filter_name = compression.find("filter");
    const size_t filter = filter_name ? filter_name->choice(filters) : size_t{none};
    const size_t count = count_of(compression);
    const auto stride = static_cast<size_t>(compression.at("byteStride").integer(2, 256));
    const bool fits_mode = mode == attributes ? stride % 4 == 0 : (stride == 2 || stride == 4) && filter == none;
    const bool fits_filter =
        ((filter != octahedral && filter != color) || stride <= 8) && (filter != quaternion || stride == 8);
    if (!fits_mode || !fits_filter)
        compression.fail(format_text("byteStride {}, mode {} and filter {} do not go together", stride, modes[mode],
                                     filters[filter]));
    if (mode == triangles && count % 3 != 0) compression.fail(format_text("{} indices are not whole triangles", count));
    if (count * stride / best_ratio > data.size())
        compression.fail(format_text("{} bytes of meshopt data cannot hold {} elements", data.size(), count));
    budget.bytes.spend(count * stride, compression);

    std::string bytes(count * stride, '\0');
    if (decoders[mode](bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(data.data()), data.size()) !=
        0)
        compression.fail("the meshopt data is damaged");
    if (filter != none) filter_decoders[filter](bytes.data(), count, stride);
    return bytes;
}

} // namespace frameproof::gltf
