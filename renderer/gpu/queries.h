#pragma once

#include "renderer/core/frame_stats.h"
#include "renderer/gpu/command_list.h"

namespace frameproof::gpu {

/// The timestamps and pipeline statistics of one frame. The passes follow each other with no gap, so the timestamp
/// that ends one begins the next.
class FrameQueries {
public:
    FrameQueries(Device& device, UINT most_passes);

    void begin_frame(CommandList& list, bool timestamps, bool counters);
    void end_pass(CommandList& list, std::string_view name);
    void end_frame(CommandList& list);
    /// Fills in the spans and the counters that were asked for.
    void read(FenceValue finished, FrameStats& stats);

private:
    Device& device_;
    UINT most_passes_;
    ComPtr<ID3D12QueryHeap> timestamp_heap_;
    ComPtr<ID3D12QueryHeap> statistics_heap_;
    std::optional<Buffer> results_;
    bool timestamps_ = false;
    bool counters_ = false;
    std::vector<std::string> passes_;
};

} // namespace frameproof::gpu
