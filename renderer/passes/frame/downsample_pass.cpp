#include "renderer/passes/frame/fullscreen.h"
#include "renderer/passes/frame/pass_list.h"

namespace frameproof {
namespace {

/// Averages a supersampled picture down to its size.
class DownsamplePass final : public Pass {
public:
    DownsamplePass(SceneResources& shared, const Picture& from, const Picture& to)
        : Pass(shared, "supersample"), filter_(conversion(*this, from, to)) {}

    void record(const FrameContext& frame) override { filter_.record(frame.list); }

private:
    FilterStep filter_;
};

} // namespace

void add_downsample_pass(SceneResources& resources, Passes& passes) {
    const Settings& settings = resources.settings;
    Picture& picture = resources.targets.picture;
    if (picture.target->texture.shape().size == settings.size) return;
    const DXGI_FORMAT format =
        settings.bit_depth == 8 ? DXGI_FORMAT_R8G8B8A8_UNORM : picture.target->texture.shape().format;
    const Picture reduced{
        &resources.storage.create("picture", {.size = settings.size, .format = format, .render_target = true}),
        picture.alpha, settings.bit_depth != 32};
    passes.push_back(std::make_unique<DownsamplePass>(resources, picture, reduced));
    picture = reduced;
}

} // namespace frameproof
