#include "renderer/jobs/session.h"

#include "renderer/core/log.h"
#include "renderer/core/serialize.h"
#include "renderer/load/load.h"
#include "renderer/os/worker.h"
#include "renderer/scene/scene.h"

#include <algorithm>

namespace frameproof {
namespace {

/// Makes the value unless it has that key already. Either way, it gives the warnings of making it.
template <class Kept, class Make>
auto& keep(Kept& kept, const std::string& key, const Make& make) {
    if (!key.empty() && kept.key == key) {
        std::ranges::for_each(kept.warnings, relay);
        return *kept.value;
    }
    const DiagnosticLog log;
    auto made = make();
    kept = {key, std::move(made), log.entries()};
    return *kept.value;
}

} // namespace

DeviceSet::Slot& DeviceSet::opening(const DeviceSettings& settings) {
    const std::scoped_lock lock(mutex_);
    Slot& slot = slots_[{settings.adapter, settings.debug}];
    const DiagnosticLog::Borrow no_log(nullptr); // the task may outlive the job that starts it
    if (!slot.task) slot.task.emplace([&slot, settings] { slot.device = std::make_shared<Renderer>(settings); });
    return slot;
}

std::shared_ptr<Renderer> DeviceSet::get(const DeviceSettings& settings) {
    Slot& slot = opening(settings);
    slot.task->wait();
    return slot.device;
}

std::string load_key(const Path& path, const Options& options) {
    const Settings s = options.settings();
    const Policy policy = s.policy();
    return to_bytes(path, s.scene, s.variant, s.set, s.ignored_extensions, s.up, policy.allowed, policy.forbidden,
                    s.color ? std::bit_cast<uint32_t>(*s.color) : 0, s.confine, s.roots, s.origin, s.include_folders,
                    s.scene_text);
}

Input Session::load(const Path& path, const Options& options) {
    const std::string key = load_key(path, options);
    const Input& loaded = keep(input_, key, [&] {
        drawing_ = {};
        input_ = {};
        measured_ = Input();
        constexpr double least_seconds = 10; // a short --timeout is meant for shaders
        const os::WorkerDeadline deadline(std::max(options.settings().device.timeout, least_seconds),
                                          "(--timeout allows longer)");
        files_ = reader_for(path, options);
        return std::make_unique<Input>(load_input(path, options, files_));
    });
    Input input = with_options(loaded, options);
    if (!measured_.scene || measured_.settings.batching != input.settings.batching) {
        measured_ = input;
        statistics_.reset();
    }
    return input;
}

const SceneStatistics& Session::statistics() {
    return statistics_ ? *statistics_ : statistics_.emplace(measure_scene(measured_));
}

Drawing& Session::prepare(const Input& input, const std::string& key) {
    constexpr double driver_seconds = 900; // beyond what the compiler's own limit allows for several shaders
    const os::WorkerDeadline deadline(driver_seconds + input.settings.device.timeout, "to prepare");
    std::shared_ptr<Renderer> device = devices_->get(input.settings.device);
    if (on_device) on_device(input.settings.device.adapter, device->adapter());
    // The last drawing lives meanwhile, so a new one of its scene shares its meshes and textures.
    return keep(drawing_, key, [&] {
        drawing_.key.clear(); // should this fail, the includes are no longer the last drawing's
        return std::make_unique<Drawing>(std::move(device), input, &includes_);
    });
}

} // namespace frameproof
