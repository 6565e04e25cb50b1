#include "renderer/passes/frame/geometry.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/gpu/rules.h"

#include <algorithm>
#include <utility>

namespace frameproof {
namespace {

constexpr auto per_vertex = D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA;
constexpr auto per_instance = D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA;
constexpr UINT instance_slot = first_free_slot - 1;

constexpr std::array<D3D12_INPUT_ELEMENT_DESC, 10> offered_inputs{{
    {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, per_vertex, 0},
    {"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 1, 0, per_vertex, 0},
    {"TANGENT", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 2, 0, per_vertex, 0},
    {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 3, 0, per_vertex, 0},
    {"TEXCOORD", 1, DXGI_FORMAT_R32G32_FLOAT, 4, 0, per_vertex, 0},
    {"COLOR", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 5, 0, per_vertex, 0},
    {"WORLD", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, instance_slot, 0, per_instance, 1},
    {"WORLD", 1, DXGI_FORMAT_R32G32B32A32_FLOAT, instance_slot, 16, per_instance, 1},
    {"WORLD", 2, DXGI_FORMAT_R32G32B32A32_FLOAT, instance_slot, 32, per_instance, 1},
    {"OBJECT", 0, DXGI_FORMAT_R8G8B8A8_UNORM, instance_slot, offsetof(Instance, id_color), per_instance, 1},
}};

/// What each stream holds for a mesh that lacks it, read with a stride of 0.
const std::array<glm::vec4, 6> stream_defaults{
    {{0, 0, 0, 1}, {0, 0, 1, 0}, {1, 0, 0, 1}, {0, 0, 0, 0}, {0, 0, 0, 0}, {1, 1, 1, 1}}};

} // namespace

MeshTraits traits_of(const Mesh& mesh) {
    const Vertices& vertices = mesh.vertices;
    return {mesh.topology, !vertices.normals.empty(), !vertices.tangents.empty(), !vertices.colors.empty()};
}

Geometry::Geometry(gpu::Device& device, gpu::UploadBatch& uploads, const DrawList& draws, const Geometry* earlier)
    : draws_(draws) {
    if (draws.all_batches().empty()) return;
    if (earlier && earlier->buffers_.empty()) earlier = nullptr;
    if (earlier)
        buffers_.assign(earlier->buffers_.begin(), earlier->buffers_.begin() + std::ptrdiff_t(earlier->mesh_buffers_));
    // Measured first, so that thousands of meshes share a few buffers of the right size.
    uint64_t remaining = 0;
    const Place measure = [&](std::span<const std::byte> bytes, Id<Mesh> /*mesh*/) {
        return remaining += gpu::align_up(bytes.size(), 16);
    };
    place_fixed(measure, earlier);
    const TimedPhase phase(remaining > 0 ? "upload geometry" : "upload the pose");
    if (!draws.moves()) place_posed(measure);

    constexpr uint64_t usual_buffer = 256 << 20;
    uint64_t used = buffers_.empty() ? 0 : buffers_.back()->size();
    const Place write = [&](std::span<const std::byte> bytes, Id<Mesh> mesh) {
        const uint64_t size = gpu::align_up(bytes.size(), 16);
        if (buffers_.empty() || used + size > buffers_.back()->size()) {
            buffers_.push_back(std::make_shared<gpu::Buffer>(device, "a vertex buffer",
                                                             std::max(size, std::min(remaining, usual_buffer)),
                                                             gpu::Buffer::Use::gpu_read));
            used = 0;
        }
        if (mesh)
            meshes_[mesh.index].waiting.push_back({bytes, buffers_.back().get(), used});
        else
            uploads.write(*buffers_.back(), used, bytes);
        remaining -= size;
        return buffers_.back()->address() + std::exchange(used, used + size);
    };
    place_fixed(write, earlier);
    mesh_buffers_ = buffers_.size();
    if (!draws.moves()) place_posed(write);
    for (const Batch& batch : draws.all_batches())
        if (batch.pass) upload(uploads, batch.part.mesh);
}

void Geometry::upload(gpu::UploadBatch& uploads, Id<Mesh> mesh) {
    for (const Copy& copy : std::exchange(meshes_[mesh.index].waiting, {}))
        uploads.write(*copy.buffer, copy.offset, copy.bytes);
}

void Geometry::place_fixed(const Place& place, const Geometry* earlier) {
    defaults_ = earlier ? earlier->defaults_ : place(std::as_bytes(std::span(stream_defaults)), {});
    meshes_ = earlier ? earlier->meshes_ : std::vector<PlacedMesh>(draws_.scene().meshes.size());
    for (const Batch& batch : draws_.all_batches()) {
        const Mesh& mesh = draws_.scene().meshes[batch.part.mesh];
        PlacedMesh& placed = meshes_[batch.part.mesh.index];
        if (!batch.shape && placed.streams[0].SizeInBytes == 0)
            placed.streams = place_streams(mesh.vertices, place, batch.part.mesh);
        if (const auto bytes = std::as_bytes(std::span(mesh.indices)); bytes.size() != placed.indices.SizeInBytes)
            placed.indices = {place(bytes, batch.part.mesh), static_cast<UINT>(bytes.size()), DXGI_FORMAT_R32_UINT};
    }
}

void Geometry::place_posed(const Place& place) {
    shapes_.clear();
    for (const Vertices& shape : draws_.shapes()) shapes_.push_back(place_streams(shape, place));
    const auto bytes = std::as_bytes(std::span(draws_.instances()));
    instances_ = {place(bytes, {}), static_cast<UINT>(bytes.size()), sizeof(Instance)};
}

Geometry::Streams Geometry::place_streams(const Vertices& vertices, const Place& place, Id<Mesh> mesh) const {
    Streams streams{};
    for_each_stream(vertices, [&](UINT slot, const auto& values) {
        if (const auto bytes = std::as_bytes(std::span(values)); bytes.empty())
            streams[slot] = {defaults_ + slot * sizeof(glm::vec4), sizeof(glm::vec4), 0};
        else
            streams[slot] = {place(bytes, mesh), static_cast<UINT>(bytes.size()), sizeof values[0]};
    });
    return streams;
}

void Geometry::update(gpu::CommandList& list) {
    if (buffers_.empty()) return;
    for (const std::shared_ptr<gpu::Buffer>& buffer : buffers_)
        list.transition(*buffer, D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER | D3D12_RESOURCE_STATE_INDEX_BUFFER);
    if (draws_.moves())
        place_posed([&](std::span<const std::byte> bytes, Id<Mesh> /*mesh*/) {
            return list.upload().push(bytes.data(), bytes.size());
        });
}

void Geometry::bind_instances(gpu::CommandList& list) const {
    if (!buffers_.empty()) list->IASetVertexBuffers(instance_slot, 1, &instances_);
}

void Geometry::bind(gpu::CommandList& list, const Batch& batch) const {
    const PlacedMesh& placed = meshes_[batch.part.mesh.index];
    const Streams& streams = batch.shape ? shapes_[batch.shape.index] : placed.streams;
    list->IASetVertexBuffers(0, static_cast<UINT>(streams.size()), streams.data());
    if (placed.indices.SizeInBytes > 0) list->IASetIndexBuffer(&placed.indices);
}

void Geometry::draw(gpu::CommandList& list, const Batch& batch, uint32_t first, uint32_t count) const {
    const Mesh& mesh = draws_.scene().meshes[batch.part.mesh];
    if (mesh.indices.empty())
        list.draw(static_cast<UINT>(mesh.vertices.positions.size()), count, 0, first);
    else
        list.draw_indexed(static_cast<UINT>(mesh.indices.size()), count, 0, 0, first);
}

D3D12_INPUT_ELEMENT_DESC mesh_input(const SignatureElement& input, std::string_view name, std::string source) {
    if (source.empty())
        source =
            format_text("{}{}", input.semantic == "sv_position" ? "position" : input.semantic, input.semantic_index);
    const auto offered = std::ranges::find_if(offered_inputs, [&](const D3D12_INPUT_ELEMENT_DESC& element) {
        const std::string semantic = to_lower(element.SemanticName);
        return source == semantic || source == semantic + std::to_string(element.SemanticIndex);
    });
    if (offered == offered_inputs.end() || input.type != D3D_REGISTER_COMPONENT_FLOAT32)
        throw InputError(name, format_text("the vertex shader reads {}{}; on offer, as floats, are POSITION, NORMAL, "
                                           "TANGENT, TEXCOORD0, TEXCOORD1, COLOR and WORLD0 to WORLD2. 'inputs' can "
                                           "feed it one of those, or a buffer",
                                           input.semantic, input.semantic_index));
    D3D12_INPUT_ELEMENT_DESC element = *offered;
    element.SemanticName = input.semantic.c_str();
    element.SemanticIndex = input.semantic_index;
    return element;
}

} // namespace frameproof
