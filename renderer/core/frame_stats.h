#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace frameproof {

enum class PassKind : uint8_t {
    builtin,
    user,     // a compute or draw pass of the scene
    readback, // the last, which reads the picture and the outputs
};

/// Two GPU timestamps, exactly as the device gave them: they can be zero or reversed.
struct GpuSpan {
    std::string name;
    uint64_t begin = 0;
    uint64_t end = 0;
};

/// Work that is the same in every run on one device.
struct FrameCounters {
    uint64_t draws = 0;
    uint64_t dispatches = 0;
    uint64_t primitives = 0;
    uint64_t vertex_invocations = 0;
    uint64_t pixel_invocations = 0;
    uint64_t compute_invocations = 0;
    uint64_t gpu_memory_bytes = 0; // of the resources that are alive on the device
};

struct FrameStats {
    // By the performance counter.
    double record_seconds = 0; // posing, culling, sorting and recording
    double submit_seconds = 0;
    double wait_seconds = 0; // blocked on the fence

    uint64_t gpu_ticks_per_second = 0;
    GpuSpan frame;
    std::vector<GpuSpan> passes;              // in order, each with a name of its own
    FrameCounters counters;                   // of all passes together
    std::vector<FrameCounters> pass_counters; // one for each of `passes`, with no memory
};

} // namespace frameproof
