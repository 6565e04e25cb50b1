#pragma once

#include "renderer/core/frame_stats.h"
#include "renderer/gpu/command_list.h"

namespace frameproof::gpu {

/// The timestamps and pipeline statistics of one frame, pass by pass. The passes follow each other with no gap, so the
/// timestamp that ends one begins the next.
class FrameQueries {
public:
    FrameQueries(Device& device, UINT most_passes) : device_(device), most_passes_(most_passes) {}

    void begin_frame(CommandList& list, bool timestamps, bool counters);
    void begin_pass(CommandList& list, const std::string& name);
    void end_pass(CommandList& list);
    /// In the middle of a pass: submits the list, waits for it, and opens it again.
    void split_pass(CommandList& list, double timeout_seconds);
    void end_frame(CommandList& list);
    /// Whether this frame is timed or counted.
    [[nodiscard]] bool measures() const { return timestamps_ || counters_; }
    /// Fills in the spans and the counters.
    void read(FenceValue finished, FrameStats& stats);

private:
    void open_scope(CommandList& list);
    void close_scope(CommandList& list);
    void add_statistics(const Mapping& results, size_t pass);
    [[nodiscard]] UINT current_pass() const { return static_cast<UINT>(names_.size() - 1); }
    [[nodiscard]] uint64_t timestamps_offset() const;

    Device& device_;
    UINT most_passes_;
    ComPtr<ID3D12QueryHeap> timestamp_heap_;
    ComPtr<ID3D12QueryHeap> statistics_heap_;
    std::optional<Buffer> results_; // the statistics of each pass, then the timestamps
    bool timestamps_ = false;
    bool counters_ = false;
    std::vector<std::string> names_;
    std::vector<FrameCounters> passes_;
    FrameCounters total_;
};

} // namespace frameproof::gpu
