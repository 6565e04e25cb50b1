#include "renderer/renderer.h"

#include "renderer/core/error.h"

namespace frameproof {

struct Frame::State {};

namespace {
[[noreturn]] void no_backend() {
    throw DeviceError("this build has no Direct3D 12 back end yet");
}
} // namespace

// clang-format off
std::vector<AdapterInfo> list_adapters() { no_backend(); }
Frame::Frame(std::unique_ptr<State> state) : state_(std::move(state)) {}
Frame::Frame(Frame&&) noexcept = default;
Frame& Frame::operator=(Frame&&) noexcept = default;
Frame::~Frame() = default;
const FrameStats& Frame::wait() { no_backend(); }
PixelView Frame::pixels() { no_backend(); }
bool Frame::is_blank() { no_backend(); }
Frame Shot::submit(const FrameRequest&) { no_backend(); }
void Shot::refuse_blank() const { no_backend(); }
double Shot::pipeline_seconds() const { no_backend(); }
Renderer::Renderer(const DeviceSettings&) { no_backend(); }
const AdapterInfo& Renderer::adapter() const { no_backend(); }
std::vector<int> Renderer::msaa_counts() const { no_backend(); }
size_t Renderer::debug_message_count() const { no_backend(); }
void Renderer::use_stable_power_state() { no_backend(); }
Shot Renderer::prepare(const Input&) { no_backend(); }
Image Renderer::render(const Input&, int) { no_backend(); }
// clang-format on

} // namespace frameproof
