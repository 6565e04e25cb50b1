#pragma once

#include "cli/destinations.h"
#include "renderer/non_finite.h"
#include "renderer/scene/options.h"

#include <atomic>
#include <functional>
#include <future>
#include <map>

namespace frameproof::cli {

/// What to make of each input.
struct RenderSpec {
    [[nodiscard]] bool writes_picture() const;

    std::vector<Destination> destinations;
    Options options;
    int quality = 90;
    bool strict = false;
    size_t encoders = 1; // threads for the frames of one sequence
};

/// What is known of an input once it is loaded.
struct InputSummary {
    int frames = 1;
    Size size;
    double fps = 0;
    double timeout = 0;
    std::vector<Path> files;
    bool has_user_shaders = false; // which may include more files
};

/// Takes the encoded bytes of a destination, by its index, for one frame. It is called on any thread.
using FrameSink = std::function<void(size_t destination, int frame, std::string bytes)>;

/// The devices of several threads, which take turns at them.
class SharedRenderers {
public:
    /// Starts to make that device. Bad input is reported first, so a failure waits for the first get().
    explicit SharedRenderers(const DeviceSettings& settings);

    /// A scene file may name a device of its own. Hold `mutex` while using the renderer or its shots.
    Renderer& get(const DeviceSettings& settings);

    std::mutex mutex;

private:
    std::shared_future<std::shared_ptr<Renderer>>& open(const DeviceSettings& settings);

    std::map<std::pair<std::string, bool>, std::shared_future<std::shared_ptr<Renderer>>> renderers_;
};

/// Loads one input, and draws and encodes its frames. The spec and the renderers must outlive it.
class InputRenderer {
public:
    InputRenderer(const RenderSpec& spec, SharedRenderers& renderers, const std::string& file);

    [[nodiscard]] InputSummary summary() const;
    [[nodiscard]] const DeviceSettings& device() const { return input_.settings.device; }
    /// Frames are encoded straight from their readback heaps, while later ones are drawn.
    void draw(int first, int count, const FrameSink& sink);

private:
    Frame submit(int index);
    void encode_frame(Frame& frame, int index, const FrameSink& sink);

    const RenderSpec& spec_;
    SharedRenderers& renderers_;
    Input input_;
    std::optional<Shot> shot_;
    std::optional<NonFiniteCheck> check_; // none once it has found something
    std::atomic<int> blank_frames_ = 0;
};

/// How many pictures of these settings may be in flight at once.
size_t pictures_that_fit(const Settings& settings);

} // namespace frameproof::cli
