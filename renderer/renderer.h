#pragma once

#include "renderer/core/adapter_info.h"
#include "renderer/core/frame_stats.h"
#include "renderer/image/pixels.h"
#include "renderer/passes/frame/write_info.h"
#include "renderer/scene/input.h"

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace frameproof {

/// Hardware adapters, fastest first, then the software device. Throws DeviceError when there is no runtime.
std::vector<AdapterInfo> list_adapters();

struct FrameRequest {
    int index = 0;        // in the input's sequence; past its end, its time goes on and a turntable comes round again
    bool readback = true; // copy the picture and the outputs to a readback heap, as the pass "readback"
    bool timestamps = false; // fill FrameStats::frame and FrameStats::passes
    bool counters = false;   // fill the counters that come from pipeline statistics
    /// Stops the frame at each of Shot::writes(), and so any earlier frames that it needs.
    std::function<void(Write&)> on_write;
};

/// A submitted frame. As many are in flight as the caller holds. One thread at a time may use it, and that need not
/// be the thread that submitted it. It keeps what it needs alive, and its destructor waits for the GPU.
class Frame {
public:
    struct State;
    explicit Frame(std::unique_ptr<State> state);
    Frame(Frame&&) noexcept;
    Frame& operator=(Frame&&) noexcept;
    ~Frame();

    /// Waits for the GPU. Throws DeviceError on a timeout or a lost device. The other methods call it.
    const FrameStats& wait();
    /// An 8-bit picture, in the readback heap. Valid while this frame lives.
    PixelView pixels();
    /// A copy of the picture at Settings::bit_depth: rgba8 or rgba16 with straight alpha, or rgba32f, in which the
    /// scene is premultiplied and a shader's output is as it wrote it.
    Pixels picture();
    /// With Settings::unclamped, what a lone pass wrote to an 8-bit picture, as floats.
    std::optional<Pixels> unclamped();
    /// One of Settings::outputs. The layers of a target lie one below another.
    Pixels output(std::string_view name);
    /// Whether the scene has geometry of which nothing shows.
    bool is_blank();

private:
    std::unique_ptr<State> state_;
};

/// A pass, and the names of the resources that it uses. A scene file's resources go by their ids.
struct PassInfo {
    std::string name;
    std::vector<std::string> reads;
    std::vector<std::string> writes;
    PassKind kind = PassKind::builtin;
    std::string unbound_output; // of its pixel shader, such as "SV_Target1", if one has no target
};

/// An input on the GPU: uploaded, with its targets and pipelines made.
class Shot {
public:
    struct State;
    explicit Shot(std::shared_ptr<State> state) : state_(std::move(state)) {}

    /// Records and submits one frame, without waiting for it. When a target or buffer persists, the frames before it
    /// run first, unless the last of them was the last one submitted.
    Frame submit(const FrameRequest& request = {});
    /// Throws the InputError that explains a blank picture, or warns if the settings allow one.
    void refuse_blank() const;

    /// Settings::outputs, with each "ID@*" spelt out.
    [[nodiscard]] std::vector<std::string> outputs() const;
    /// In the order in which they run.
    [[nodiscard]] std::vector<PassInfo> passes() const;
    /// Each mip level and buffer that each pass writes, in order, and how they depend on each other.
    [[nodiscard]] const std::vector<WriteInfo>& writes() const;
    /// Whether a frame depends on the one before it.
    [[nodiscard]] bool has_history() const;
    /// The part of Renderer::prepare that went into shaders and pipelines. A driver may leave more for the first frame.
    [[nodiscard]] double pipeline_seconds() const;
    /// AdapterInfo::compiler, which made the built-in shaders, and then any other that made the input's own.
    [[nodiscard]] std::string compilers() const;

private:
    std::shared_ptr<State> state_;
};

/// One device. Threads may share it, but the shots of one scene are for one thread at a time. Failures are an
/// InputError or a DeviceError; after a DeviceError, make a new Renderer.
class Renderer {
public:
    explicit Renderer(const DeviceSettings& settings = {});

    [[nodiscard]] const AdapterInfo& adapter() const;
    [[nodiscard]] const Capabilities& capabilities() const;
    /// How many errors and warnings the debug layer has given. Each also goes to warn().
    [[nodiscard]] size_t debug_message_count() const;
    /// Locks the GPU's clocks for steadier timings. Throws DeviceError where the system does not allow it.
    void use_stable_power_state();
    /// Later shots are made for drawing many times, as in a benchmark. Otherwise, on the software device, a still's
    /// materials share shaders, and the CPU culls triangles in frames that are not measured.
    void prefer_frame_rate();

    /// The device is this renderer's, whatever the input's settings name; only their timeout applies. While the
    /// last shot of a scene lives, the next shares its meshes and textures.
    /// `includes` gets the places where its shaders looked for includes, even if this throws.
    Shot prepare(const Input& input, std::vector<std::filesystem::path>* includes = nullptr);
    /// One 8-bit frame, from start to finish. A blank picture is an InputError.
    Image render(const Input& input, int frame = 0);

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace frameproof
