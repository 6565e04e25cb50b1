#pragma once

#include "renderer/compiler/shader.h"
#include "renderer/gpu/transfer.h"
#include "renderer/scene/draw_list.h"

namespace frameproof {

/// What of a mesh decides its shaders and pipeline.
struct MeshTraits {
    Topology topology = Topology::triangles;
    bool normals = false;
    bool tangents = false;
    bool colors = false;

    auto operator<=>(const MeshTraits&) const = default;
};
MeshTraits traits_of(const Mesh& mesh);

/// Calls `visit` with the input slot and the array of each attribute.
void for_each_stream(const Vertices& vertices, const auto& visit) {
    visit(0, vertices.positions);
    visit(1, vertices.normals);
    visit(2, vertices.tangents);
    visit(3, vertices.uvs[0]);
    visit(4, vertices.uvs[1]);
    visit(5, vertices.colors);
}

/// A draw list's vertices, indices and instances on the GPU. Each attribute is a stream of its own, so arrays are
/// copied as they are. What moves goes through each frame's upload memory; the rest is uploaded once.
class Geometry {
public:
    using Streams = std::array<D3D12_VERTEX_BUFFER_VIEW, 6>;

    /// It shares the meshes that `earlier`, of the same scene, has uploaded.
    Geometry(gpu::Device& device, gpu::UploadBatch& uploads, const DrawList& draws, const Geometry* earlier);

    /// Each mesh has its room from the start, but is copied there only by this, which must come before it is drawn.
    void upload(gpu::UploadBatch& uploads, Id<Mesh> mesh);
    /// Call it at the start of each frame, with the draw list at that frame's time.
    void update(gpu::CommandList& list);
    void bind_instances(gpu::CommandList& list) const;
    void bind(gpu::CommandList& list, const Batch& batch) const;
    /// Draws that range of the draw list's instances with the bound mesh.
    void draw(gpu::CommandList& list, const Batch& batch, uint32_t first, uint32_t count) const;

private:
    /// Bytes of a mesh, and where they go.
    struct Copy {
        std::span<const std::byte> bytes;
        gpu::Buffer* buffer;
        uint64_t offset;
    };
    /// Takes the mesh that the bytes belong to, if any.
    using Place = std::function<D3D12_GPU_VIRTUAL_ADDRESS(std::span<const std::byte>, Id<Mesh>)>;

    void place_fixed(const Place& place, const Geometry* earlier);
    void place_posed(const Place& place);
    [[nodiscard]] Streams place_streams(const Vertices& vertices, const Place& place, Id<Mesh> mesh = {}) const;

    struct PlacedMesh {
        Streams streams{};
        D3D12_INDEX_BUFFER_VIEW indices{};
        std::vector<Copy> waiting; // for upload()
    };
    const DrawList& draws_;
    std::vector<std::shared_ptr<gpu::Buffer>> buffers_;
    size_t mesh_buffers_ = 0; // the first of those; any others hold only this pose
    D3D12_GPU_VIRTUAL_ADDRESS defaults_ = 0;
    std::vector<PlacedMesh> meshes_;
    std::vector<Streams> shapes_;
    D3D12_VERTEX_BUFFER_VIEW instances_{};
};

/// The first input slot that no mesh uses.
inline constexpr UINT first_free_slot = 7;

/// The stream that feeds a vertex shader's input: `source`, in lower case, or else that of its own semantic. Throws
/// InputError, beginning with `name`, for one that is not on offer.
D3D12_INPUT_ELEMENT_DESC mesh_input(const SignatureElement& input, std::string_view name, std::string source = "");

} // namespace frameproof
