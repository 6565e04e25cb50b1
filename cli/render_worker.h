#pragma once

#include "cli/render_frames.h"
#include "renderer/platform/worker.h"

namespace frameproof::cli {

/// An InputRenderer in a worker process, whose device lasts from one input to the next. A crash, a hang or too much
/// memory is a platform::WorkerFailure. The worker must outlive it.
class IsolatedInputRenderer {
public:
    /// Throws DeviceError when the worker cannot have the spec's device.
    static void check_device(const RenderSpec& spec, platform::Worker& worker);

    IsolatedInputRenderer(const RenderSpec& spec, platform::Worker& worker, std::string file, uint64_t memory_limit);

    [[nodiscard]] const InputSummary& summary() const { return summary_; }
    /// Throws DeviceError if the worker has another adapter than an earlier one had for the same setting.
    void draw(int first, int count, const FrameSink& sink);

private:
    platform::Message run(std::string_view activity, const platform::Message& request, double seconds);

    platform::Worker& worker_;
    std::string file_;
    uint64_t memory_limit_;
    InputSummary summary_;
};

std::string encode_spec(const RenderSpec& spec);

extern const platform::WorkerJob render_worker_job;

} // namespace frameproof::cli
