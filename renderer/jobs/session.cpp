#include "renderer/jobs/session.h"

#include "renderer/core/log.h"
#include "renderer/core/serialize.h"
#include "renderer/load/load.h"
#include "renderer/os/worker.h"
#include "renderer/scene/scene.h"

#include <algorithm>
#include <utility>

namespace frameproof {
namespace {

/// Makes the value unless it has that key already. Either way, it gives the warnings of making it.
template <class Kept, class Make, class Files>
auto& keep(Kept& kept, const std::string& key, const Make& make, const Files& files_read) {
    if (!key.empty() && kept.key == key) {
        std::ranges::for_each(kept.warnings, relay);
        return *kept.value;
    }
    const DiagnosticLog log;
    const auto start = FileStamps::Clock::now();
    auto made = make();
    kept = {key, std::move(made), log.entries()};
    for (const Path& file : files_read()) kept.files.add(file, start);
    return *kept.value;
}

std::vector<ShaderCode*> shaders_of(Scene& scene) {
    std::vector<ShaderCode*> shaders;
    const auto add_stages = [&](GeometryShaders& stages) {
        shaders.push_back(&stages.vertex);
        for (std::optional<ShaderCode>* stage : {&stages.hull, &stages.domain, &stages.geometry})
            if (*stage) shaders.push_back(&**stage);
    };
    for (UserPass& pass : scene.passes) {
        if (pass.shader) shaders.push_back(&*pass.shader);
        if (pass.geometry) add_stages(*pass.geometry);
    }
    for (Material& material : scene.materials) {
        if (!material.shaders) continue;
        shaders.push_back(&material.shaders->pixel);
        add_stages(material.shaders->geometry);
    }
    return shaders;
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

/// If only shaders have changed, the scene's models and textures stay loaded and uploaded.
void Session::drop_what_has_changed() {
    const std::vector<Path> changed = input_.files.changed();
    if (!changed.empty() || !drawing_.files.changed().empty()) drawing_.key.clear();
    if (changed.empty()) return;
    const std::string key = std::exchange(input_.key, {});
    // This session made the scene, and nothing is drawing it now.
    const std::vector<ShaderCode*> shaders = shaders_of(*std::const_pointer_cast<Scene>(input_.value->scene));
    const auto is_shader = [&](const Path& file) { return std::ranges::count(shaders, file, &ShaderCode::file) > 0; };
    if (!std::ranges::all_of(changed, is_shader)) return;
    input_.files.renew();
    for (ShaderCode* shader : shaders) shader->code = files_.read(shader->file);
    input_.key = key;
}

Input Session::load(const Path& path, const Options& options, uint64_t decoded_pixels) {
    const std::string key = load_key(path, options);
    if (key == input_.key) drop_what_has_changed();
    const Input& loaded = keep(
        input_, key,
        [&] {
            drawing_ = {};
            input_ = {};
            measured_ = Input();
            constexpr double least_seconds = 10; // a short --timeout is meant for shaders
            const os::WorkerDeadline deadline(std::max(options.settings().device.timeout, least_seconds),
                                              "(--timeout allows longer)");
            files_ = reader_for(path, options);
            return std::make_unique<Input>(load_input(path, options, files_, decoded_pixels));
        },
        [&] { return files_read(); });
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
    return keep(
        drawing_, key,
        [&] {
            drawing_.key.clear(); // should this fail, the includes are no longer the last drawing's
            return std::make_unique<Drawing>(std::move(device), input, &includes_);
        },
        [&] {
            std::vector<Path> files = includes_;
            if (input.settings.has_env_file()) files.push_back(utf8_path(input.settings.env));
            return files;
        });
}

} // namespace frameproof
