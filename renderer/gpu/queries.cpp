#include "renderer/gpu/queries.h"

#include "renderer/gpu/rules.h"

#include <cstring>

namespace frameproof::gpu {
namespace {

// The results buffer holds the statistics, then the timestamps.
constexpr uint64_t timestamps_offset = sizeof(D3D12_QUERY_DATA_PIPELINE_STATISTICS);
static_assert(timestamps_offset % 8 == 0, "queries resolve to a multiple of 8");

ComPtr<ID3D12QueryHeap> create_query_heap(Device& device, D3D12_QUERY_HEAP_TYPE type, UINT count) {
    const D3D12_QUERY_HEAP_DESC desc{type, count, 0};
    ComPtr<ID3D12QueryHeap> heap;
    device.check(device->CreateQueryHeap(&desc, IID_PPV_ARGS(&heap)), "create a query heap");
    return heap;
}

} // namespace

FrameQueries::FrameQueries(Device& device, UINT most_passes) : device_(device), most_passes_(most_passes) {}

void FrameQueries::begin_frame(CommandList& list, bool timestamps, bool counters) {
    timestamps_ = timestamps;
    counters_ = counters;
    passes_.clear();
    if ((timestamps || counters) && !results_)
        results_.emplace(device_, "the query results", timestamps_offset + sizeof(uint64_t) * (most_passes_ + 1),
                         Buffer::Use::readback);
    if (counters) {
        if (!statistics_heap_)
            statistics_heap_ = create_query_heap(device_, D3D12_QUERY_HEAP_TYPE_PIPELINE_STATISTICS, 1);
        list->BeginQuery(statistics_heap_.Get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, 0);
    }
    if (timestamps) {
        if (!timestamp_heap_)
            timestamp_heap_ = create_query_heap(device_, D3D12_QUERY_HEAP_TYPE_TIMESTAMP, most_passes_ + 1);
        list->EndQuery(timestamp_heap_.Get(), D3D12_QUERY_TYPE_TIMESTAMP, 0);
    }
}

void FrameQueries::end_pass(CommandList& list, std::string_view name) {
    if (!timestamps_) return;
    require(passes_.size() < most_passes_, name, "the query heap has no room for this pass");
    passes_.emplace_back(name);
    list->EndQuery(timestamp_heap_.Get(), D3D12_QUERY_TYPE_TIMESTAMP, static_cast<UINT>(passes_.size()));
}

void FrameQueries::end_frame(CommandList& list) {
    if (counters_) {
        list->EndQuery(statistics_heap_.Get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, 0);
        list->ResolveQueryData(statistics_heap_.Get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, 0, 1, results_->native(),
                               0);
    }
    if (timestamps_)
        list->ResolveQueryData(timestamp_heap_.Get(), D3D12_QUERY_TYPE_TIMESTAMP, 0,
                               static_cast<UINT>(passes_.size() + 1), results_->native(), timestamps_offset);
}

void FrameQueries::read(FenceValue finished, FrameStats& stats) {
    if (!timestamps_ && !counters_) return;
    const Mapping results(*results_, device_, finished);
    if (counters_) {
        D3D12_QUERY_DATA_PIPELINE_STATISTICS statistics{};
        std::memcpy(&statistics, results.data(), sizeof statistics);
        stats.counters.primitives = statistics.IAPrimitives;
        stats.counters.vertex_invocations = statistics.VSInvocations;
        stats.counters.pixel_invocations = statistics.PSInvocations;
        stats.counters.compute_invocations = statistics.CSInvocations;
    }
    if (timestamps_) {
        std::vector<uint64_t> ticks(passes_.size() + 1);
        std::memcpy(ticks.data(), results.data() + timestamps_offset, sizeof(uint64_t) * ticks.size());
        stats.gpu_ticks_per_second = device_.timestamp_frequency();
        stats.frame = {"frame", ticks.front(), ticks.back()};
        for (size_t pass = 0; pass < passes_.size(); ++pass)
            stats.passes.push_back({passes_[pass], ticks[pass], ticks[pass + 1]});
    }
}

} // namespace frameproof::gpu
