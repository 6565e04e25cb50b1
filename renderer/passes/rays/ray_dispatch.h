#pragma once

#include "renderer/passes/rays/traced_scene.h"

namespace frameproof {

/// Runs a compute shader of tiles.hlsli over all the samples of a picture, in submissions of a fraction of a second.
/// A pixel's samples are added in order, so the sums do not depend on where the work is cut.
class RayDispatch {
public:
    /// The scene's macros are added to the shader's.
    RayDispatch(Pass& pass, const TracedScene& scene, BuiltinShader shader, Size size, int samples);

    /// Waits for the sums. Returns the constants that a shader which reads them needs. Throws DeviceError when the
    /// device cannot trace a single sample to its end.
    D3D12_GPU_VIRTUAL_ADDRESS record(const FrameContext& frame);
    /// For shaders that declare `finished_sums`.
    [[nodiscard]] std::map<std::string, gpu::View> results() const;

private:
    /// Both return false when the device cut a loop short.
    bool trace_all(const FrameContext& frame, hlsl::TraceConstants constants);
    bool submit(const FrameContext& frame, uint64_t work);
    void begin_submission(const FrameContext& frame);

    Pass& pass_;
    const TracedScene& scene_;
    Size size_;
    uint32_t samples_;
    gpu::Buffer& sums_;
    gpu::Buffer& status_;
    gpu::Readback status_copy_;
    std::shared_ptr<const gpu::Program> program_;
    gpu::Pipeline pipeline_;
    gpu::ResourceTables tables_;

    uint32_t samples_per_dispatch_;
    double budget_; // for one submission, in tiles times samples
    uint64_t rays_ = 0;
};

} // namespace frameproof
