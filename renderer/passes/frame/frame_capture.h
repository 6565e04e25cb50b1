#pragma once

#include "renderer/passes/frame/fullscreen.h"

namespace frameproof {

/// Finds what each pass writes and what from, and reads it back in the middle of a frame. The buffers that built-in
/// passes keep for themselves are left out, and what depends on one depends on what that came from.
class FrameCapture final : private Write {
public:
    FrameCapture(SceneResources& resources, const Passes& passes);

    [[nodiscard]] const std::vector<WriteInfo>& writes() const { return writes_; }
    /// Calls `on_write` with each write of a pass that has just been recorded.
    void show(const FrameContext& context, const Pass& pass, const std::function<void(Write&)>& on_write);

    /// A resource and one of its mip levels.
    using Level = std::pair<const gpu::Resource*, int>;

private:
    struct Place {
        const Pass* pass;
        gpu::Resource* resource;
    };
    /// For a texture that cannot be copied to the CPU, such as a multisampled one.
    struct SampleCopy {
        SampleCopy(Pass& pass, gpu::Texture& source);

        RenderTarget target;
        FullscreenStep step;
    };
    using Sources = std::set<WriteInfo::Source>;

    void add_pass(const Pass& pass);
    void add_write(const Pass& pass, const Pass::Access& access, const Sources& sources);
    void add_sources(const Pass::Access& access, Sources& sources);
    void link_frames();
    [[nodiscard]] bool is_visible(const gpu::Resource& resource) const;

    Pixels read(int sample) override;
    void fill(Fill with) override;

    SceneResources& resources_;
    std::vector<WriteInfo> writes_;
    std::vector<Place> places_;
    std::map<Level, Sources> contents_; // the writes that each holds, after the passes so far
    std::vector<Level> carried_;        // until link_frames(), a source in the previous frame is an index into this

    const FrameContext* context_ = nullptr;
    StepPass copies_;
    // Members, so that they are leaked with a frame that times out.
    std::map<const gpu::Texture*, SampleCopy> sample_copies_;
    std::optional<gpu::Readback> readback_;
};

} // namespace frameproof
