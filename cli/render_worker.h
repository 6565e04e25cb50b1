#pragma once

#include "cli/render_frames.h"
#include "renderer/os/worker.h"

namespace frameproof::cli {

/// An InputRenderer in a worker process, whose device lasts from one input to the next. A crash, a hang or too much
/// memory is a os::WorkerFailure. The worker must outlive it.
class IsolatedInputRenderer {
public:
    /// Throws DeviceError when the worker cannot have the spec's device.
    static void check_device(const RenderSpec& spec, os::Worker& worker);

    IsolatedInputRenderer(const RenderSpec& spec, os::Worker& worker, std::string file, uint64_t memory_limit);

    [[nodiscard]] const InputSummary& summary() const { return summary_; }
    /// Throws DeviceError if the worker has another adapter than an earlier one had for the same setting.
    void draw(int first, int count, const FrameSink& sink);

private:
    os::Message run(std::string_view activity, const os::Message& request, double seconds);

    os::Worker& worker_;
    std::string file_;
    uint64_t memory_limit_;
    InputSummary summary_;
};

std::string encode_spec(const RenderSpec& spec);

extern const os::WorkerJob render_worker_job;

} // namespace frameproof::cli
