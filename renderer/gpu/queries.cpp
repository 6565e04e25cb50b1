#include "renderer/gpu/queries.h"

#include "renderer/gpu/rules.h"

#include <cstring>

namespace frameproof::gpu {
namespace {

using Statistics = D3D12_QUERY_DATA_PIPELINE_STATISTICS;
static_assert(sizeof(Statistics) % 8 == 0, "queries resolve to a multiple of 8");

ComPtr<ID3D12QueryHeap> create_query_heap(Device& device, D3D12_QUERY_HEAP_TYPE type, UINT count) {
    const D3D12_QUERY_HEAP_DESC desc{type, count, 0};
    ComPtr<ID3D12QueryHeap> heap;
    device.check(device->CreateQueryHeap(&desc, IID_PPV_ARGS(&heap)), "create a query heap");
    return heap;
}

} // namespace

uint64_t FrameQueries::timestamps_offset() const {
    return sizeof(Statistics) * most_passes_;
}

void FrameQueries::begin_frame(CommandList& list, bool timestamps, bool counters) {
    timestamps_ = timestamps;
    counters_ = counters;
    names_.clear();
    passes_.clear();
    total_ = {};
    if ((timestamps || counters) && !results_)
        results_.emplace(device_, "the query results", timestamps_offset() + sizeof(uint64_t) * (most_passes_ + 1),
                         Buffer::Use::readback);
    if (counters && !statistics_heap_)
        statistics_heap_ = create_query_heap(device_, D3D12_QUERY_HEAP_TYPE_PIPELINE_STATISTICS, most_passes_);
    if (!timestamps) return;
    if (!timestamp_heap_)
        timestamp_heap_ = create_query_heap(device_, D3D12_QUERY_HEAP_TYPE_TIMESTAMP, most_passes_ + 1);
    list->EndQuery(timestamp_heap_.Get(), D3D12_QUERY_TYPE_TIMESTAMP, 0);
}

void FrameQueries::open_scope(CommandList& list) {
    list.begin_event(names_.back());
    if (counters_) list->BeginQuery(statistics_heap_.Get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, current_pass());
}

void FrameQueries::close_scope(CommandList& list) {
    if (counters_) {
        list->EndQuery(statistics_heap_.Get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, current_pass());
        list->ResolveQueryData(statistics_heap_.Get(), D3D12_QUERY_TYPE_PIPELINE_STATISTICS, current_pass(), 1,
                               results_->native(), sizeof(Statistics) * current_pass());
    }
    list.end_event();
}

void FrameQueries::begin_pass(CommandList& list, const std::string& name) {
    require(names_.size() < most_passes_, name, "the query heap has no room for this pass");
    names_.push_back(name);
    passes_.emplace_back();
    open_scope(list);
}

void FrameQueries::end_pass(CommandList& list) {
    close_scope(list);
    total_.draws += passes_.back().draws = list.draw_count() - total_.draws;
    total_.dispatches += passes_.back().dispatches = list.dispatch_count() - total_.dispatches;
    if (timestamps_) list->EndQuery(timestamp_heap_.Get(), D3D12_QUERY_TYPE_TIMESTAMP, current_pass() + 1);
}

// Statistics cannot be counted across two submissions, so those of the first are added up now.
void FrameQueries::split_pass(CommandList& list, double timeout_seconds) {
    close_scope(list);
    const FenceValue end = list.submit();
    device_.wait(end, timeout_seconds);
    if (counters_) add_statistics(Mapping(*results_, device_, end), current_pass());
    list.resume();
    open_scope(list);
}

void FrameQueries::end_frame(CommandList& list) {
    if (timestamps_)
        list->ResolveQueryData(timestamp_heap_.Get(), D3D12_QUERY_TYPE_TIMESTAMP, 0,
                               static_cast<UINT>(names_.size() + 1), results_->native(), timestamps_offset());
}

void FrameQueries::add_statistics(const Mapping& results, size_t pass) {
    Statistics statistics{};
    std::memcpy(&statistics, results.data() + sizeof statistics * pass, sizeof statistics);
    for (FrameCounters* counters : {&passes_[pass], &total_}) {
        counters->primitives += statistics.IAPrimitives;
        counters->vertex_invocations += statistics.VSInvocations;
        counters->pixel_invocations += statistics.PSInvocations;
        counters->compute_invocations += statistics.CSInvocations;
    }
}

void FrameQueries::read(FenceValue finished, FrameStats& stats) {
    if (timestamps_ || counters_) {
        const Mapping results(*results_, device_, finished);
        for (size_t pass = 0; counters_ && pass < names_.size(); ++pass) add_statistics(results, pass);
        std::vector<uint64_t> ticks(names_.size() + 1);
        if (timestamps_) {
            std::memcpy(ticks.data(), results.data() + timestamps_offset(), sizeof(uint64_t) * ticks.size());
            stats.gpu_ticks_per_second = device_.timestamp_frequency();
            stats.frame = {"frame", ticks.front(), ticks.back()};
        }
        for (size_t pass = 0; pass < names_.size(); ++pass)
            stats.passes.push_back({names_[pass], ticks[pass], ticks[pass + 1]});
        stats.pass_counters = passes_;
    }
    total_.gpu_memory_bytes = stats.counters.gpu_memory_bytes;
    stats.counters = total_;
}

} // namespace frameproof::gpu
