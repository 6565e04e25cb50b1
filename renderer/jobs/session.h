#pragma once

#include "renderer/core/parallel.h"
#include "renderer/jobs/drawing.h"
#include "renderer/jobs/file_stamps.h"
#include "renderer/scene/options.h"
#include "renderer/scene/statistics.h"

#include <map>
#include <mutex>

namespace frameproof {

/// The devices that sessions on several threads may share. Each is made on first use. Safe on any thread.
class DeviceSet {
public:
    /// Starts to make it, and leaves a failure for get().
    void open_ahead(const DeviceSettings& settings) { opening(settings); }
    /// Throws DeviceError. A device that could not be made is not tried again.
    std::shared_ptr<Renderer> get(const DeviceSettings& settings);

private:
    struct Slot {
        std::shared_ptr<Renderer> device;
        std::optional<Task> task;
    };
    Slot& opening(const DeviceSettings& settings);

    std::mutex mutex_;
    std::map<std::pair<std::string, bool>, Slot> slots_; // by adapter and debug layer
};

/// The one way from a file to its frames. It keeps its last input, loaded and uploaded, for the next job that shares
/// it. For one thread at a time. After a DeviceError, make a new one with new devices.
class Session {
public:
    explicit Session(std::shared_ptr<DeviceSet> devices = std::make_shared<DeviceSet>())
        : devices_(std::move(devices)) {}

    /// Makes the device that these options name while the input loads. A scene file may yet name another.
    void open_ahead(const Options& options) { devices_->open_ahead(options.settings().device); }
    /// As load_input, with the same warnings whether it reads the files or has them already, unchanged.
    /// By default it decodes only as many pixels as it can while a device is made. A job that does not go on to
    /// prepare() has not checked the rest: see check_images.
    Input load(const Path& path, const Options& options, uint64_t decoded_pixels = 1 << 23);
    /// These two are of the last load(). If that failed, the files are those that it had read by then.
    [[nodiscard]] std::vector<Path> files_read() const { return files_.history(); }
    const SceneStatistics& statistics();

    /// Valid until the next call, or the next load() of another input. With the last call's `key`, unless that is
    /// empty, it is the same drawing, so water and whatever persists go on from the frame before.
    Drawing& prepare(const Input& input, const std::string& key = "");
    /// Where the shaders of the last prepare() looked for includes, even if it failed.
    [[nodiscard]] const std::vector<Path>& included_files() const { return includes_; }

    /// Told of the device before each input is drawn on it, and may throw.
    std::function<void(const std::string& setting, const AdapterInfo&)> on_device;

private:
    template <class Value>
    struct Kept {
        std::string key;
        std::unique_ptr<Value> value;
        std::vector<Diagnostic> warnings;
        FileStamps files;
    };

    void drop_what_has_changed();

    std::shared_ptr<DeviceSet> devices_;
    FileReader files_;
    Kept<Input> input_;
    Kept<Drawing> drawing_;
    std::vector<Path> includes_;
    Input measured_;
    std::optional<SceneStatistics> statistics_;
};

/// Inputs with the same key are loaded alike, whatever their views and sizes.
std::string load_key(const Path& path, const Options& options);

} // namespace frameproof
