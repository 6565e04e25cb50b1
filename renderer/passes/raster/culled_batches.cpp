#include "renderer/passes/raster/culled_batches.h"

#include "renderer/core/parallel.h"
#include "renderer/core/timings.h"
#include "renderer/passes/raster/triangle_culling.h"

#include <algorithm>
#include <cstring>

namespace frameproof {

std::vector<bool> meshes_to_cull(const SceneResources& resources) {
    std::vector<uint64_t> copies(resources.scene.meshes.size());
    uint64_t stored = 0;
    uint64_t drawn = 0;
    for (const Batch& batch : resources.draws.batches()) {
        constexpr size_t least_in_mesh = 64; // each copy becomes a draw call
        const Mesh& mesh = resources.scene.meshes[batch.part.mesh];
        const size_t triangles = primitive_count(mesh);
        if (mesh.topology != Topology::triangles || triangles < least_in_mesh) continue;
        if (copies[batch.part.mesh.index] == 0) stored += triangles;
        copies[batch.part.mesh.index] += batch.count;
        drawn += batch.count * triangles;
    }
    // Each frame in flight holds what is left of every copy, and at worst nothing is culled.
    constexpr uint64_t least_in_scene = 10'000;
    constexpr uint64_t most_in_flight = 16'000'000;
    const uint64_t frames = std::min<uint64_t>(resources.settings.frame_count(), core_count() + 1);
    const bool pays = resources.context.favors_first_frame() && drawn >= least_in_scene &&
                      drawn * frames <= std::max(stored, most_in_flight);
    std::vector<bool> culled(copies.size());
    for (size_t mesh = 0; mesh < copies.size(); ++mesh) culled[mesh] = pays && copies[mesh] > 0;
    return culled;
}

CulledBatches::CulledBatches(const FrameContext& frame, std::span<const Request> requests, const gpu::Texture& target) {
    const TimedPhase phase("cull triangles");
    const DrawList& draws = frame.resources.draws;
    for (const Request& request : requests) {
        const Batch& batch = *request.batch;
        const size_t triangles = primitive_count(draws.scene().meshes[batch.part.mesh]);
        const size_t start = subsets_.size();
        for (uint32_t instance = batch.first; instance < batch.first + batch.count; ++instance)
            for (size_t first = 0; first < triangles; first += triangles_per_subset)
                subsets_.push_back({request, instance, first});
        ranges_[&batch] = {start, subsets_.size()};
    }

    const glm::mat4 view_projection = frame.viewpoint.depth_projection() * frame.viewpoint.view();
    std::mutex one_allocator;
    const auto allocate = [&](size_t bytes) {
        const std::scoped_lock lock(one_allocator);
        return frame.list.upload().allocate(bytes);
    };
    parallel_for(subsets_.size(), [&](size_t index) {
        Subset& subset = subsets_[index];
        const Request& request = subset.request;
        const Batch* batch = request.batch;
        const Mesh& mesh = draws.scene().meshes[batch->part.mesh];
        const auto culls = [&](bool counter_clockwise) {
            const bool is_front = counter_clockwise == request.front_is_counter_clockwise;
            return request.state->rasterizer.CullMode == (is_front ? D3D12_CULL_MODE_FRONT : D3D12_CULL_MODE_BACK);
        };
        const TriangleSubset kept = cull_triangles(
            mesh, draws.mesh_bounds(batch->part.mesh), subset.first_triangle, draws.instances()[subset.instance],
            {view_projection, target.shape().size, target.shape().samples, culls(false), culls(true)});
        if (kept.indices.empty()) return;

        const std::span index_bytes = std::as_bytes(std::span(kept.indices));
        const gpu::UploadArena::Allocation indices = allocate(index_bytes.size());
        std::ranges::copy(index_bytes, indices.data);
        subset.indices = {indices.address, static_cast<UINT>(index_bytes.size()), DXGI_FORMAT_R16_UINT};
        for_each_stream(mesh.vertices, [&](UINT slot, const auto& values) {
            const auto& inputs = request.state->inputs;
            if (values.empty() || std::ranges::count(inputs, slot, &D3D12_INPUT_ELEMENT_DESC::InputSlot) == 0) return;
            constexpr UINT stride = sizeof values[0];
            const auto bytes = static_cast<UINT>(kept.vertices.size() * stride);
            const gpu::UploadArena::Allocation stream = allocate(bytes);
            for (size_t at = 0; at < kept.vertices.size(); ++at)
                std::memcpy(stream.data + at * stride, &values[kept.vertices[at]], stride);
            subset.streams[slot] = {stream.address, bytes, stride};
        });
    });
}

bool CulledBatches::draw(gpu::CommandList& list, const Batch& batch) const {
    const auto range = ranges_.find(&batch);
    if (range == ranges_.end()) return false;
    list.begin_draw();
    for (size_t index = range->second.first; index < range->second.second; ++index) {
        const Subset& subset = subsets_[index];
        if (subset.indices.SizeInBytes == 0) continue;
        for (UINT slot = 0; slot < subset.streams.size(); ++slot)
            if (subset.streams[slot].SizeInBytes > 0) list->IASetVertexBuffers(slot, 1, &subset.streams[slot]);
        list->IASetIndexBuffer(&subset.indices);
        list->DrawIndexedInstanced(subset.indices.SizeInBytes / UINT{sizeof(uint16_t)}, 1, 0, 0, subset.instance);
    }
    return true;
}

} // namespace frameproof
