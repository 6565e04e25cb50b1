#include "cli/render_job.h"

#include "cli/strict.h"
#include "cli/terminal.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/output.h"
#include "renderer/core/values.h"
#include "renderer/core/workers.h"
#include "renderer/image/number_array.h"
#include "renderer/image/png.h"
#include "renderer/load/load.h"
#include "renderer/non_finite.h"
#include "renderer/renderer.h"

#include <algorithm>
#include <atomic>
#include <future>

namespace frameproof::cli {
namespace {

/// As many as there are cores, unless their pictures would take too much memory.
size_t encoder_count(const Settings& settings) {
    constexpr size_t bytes_in_flight = size_t{512} << 20;
    return std::clamp<size_t>(bytes_in_flight / (settings.size.area() * settings.bit_depth / 2), 1, core_count());
}

bool writes_picture(const RenderJob& job) {
    return std::ranges::count(job.destinations, "", &Destination::id) > 0;
}

Input load_for(const RenderJob& job, size_t index) {
    Input input = load_input(utf8_path(job.inputs[index]), job.options);
    for (const Destination& destination : job.destinations) {
        if (!destination.id.empty()) input.settings.outputs.push_back(destination.id);
        if (destination.id.empty() && destination.extension() == ".exr") input.settings.bit_depth = 32;
        if (destination.id.empty() && destination.extension() == ".png" && input.settings.bit_depth == 32)
            throw InputError(format_text("{}: a PNG has 8 or 16 bits; for 32, write an .exr", destination.option()));
    }
    // With no picture to write, none is refused for being blank.
    if (!writes_picture(job)) input.settings.allow_blank = true;
    return input;
}

std::string encode(Frame& frame, const Destination& destination, int bit_depth) {
    if (destination.id.empty() && bit_depth == 8) return encode_png(frame.pixels());
    FrameOutput output = destination.id.empty() ? frame.picture() : frame.output(destination.id);
    if (destination.extension() == ".bin") return std::visit([](auto& held) { return std::move(held.bytes); }, output);
    return blame(destination.option(),
                 [&] { return encode_numbers(to_numbers(std::move(output)), destination.extension(), bit_depth); });
}

/// Takes frames as they are submitted, and turns them into files.
class FrameWriter {
public:
    FrameWriter(const RenderJob& job, const Settings& first) : job_(job), encoders_(encoder_count(first)) {}

    void write_all(Renderer& renderer, const Input& loaded, size_t input) {
        Shot shot = renderer.prepare(loaded);
        NonFiniteCheck check(renderer, loaded, shot.passes(), writes_picture(job_));
        bool has_warned = false;
        const int frames = loaded.settings.frame_count();
        const int bit_depth = loaded.settings.bit_depth;
        // Some views of a turntable may well be empty; only an input that never shows is refused.
        auto blank_frames = std::make_shared<std::atomic<int>>();
        for (int index = 0; index < frames; ++index) {
            throw_if_interrupted();
            status_.show(format_text("{} ({} of {}): frame {} of {}", job_.inputs[input], input + 1, job_.inputs.size(),
                                     index + 1, frames));
            auto frame = std::make_shared<Frame>(shot.submit({.index = index}));
            // The check draws a frame twice, so a sequence is only sampled, unless it is to be strict.
            if (!has_warned && (job_.strict || index == 0 || index == frames - 1))
                if (const auto found = check.find(index)) {
                    warn(found->message);
                    has_warned = true;
                }
            fail_on_warnings(job_.strict);
            encoders_.push([=, this, frame = std::move(frame)] {
                if (frame->is_blank() && ++*blank_frames == frames) shot.refuse_blank();
                for (const Destination& destination : job_.destinations) {
                    const std::string bytes = encode(*frame, destination, bit_depth);
                    if (destination.is_stdout())
                        write_stdout(bytes);
                    else
                        files_.add(destination.path(job_.inputs[input], index), bytes);
                }
            });
        }
    }

    void finish() {
        encoders_.finish();
        fail_on_warnings(job_.strict);
        files_.commit();
    }

private:
    const RenderJob& job_;
    StatusLine status_;
    OutputBatch files_;
    JobQueue encoders_;
};

} // namespace

void run_render_job(const RenderJob& job) {
    OutputNames names(job.destinations, job.inputs);
    const auto start_loading = [&](size_t index) {
        return std::async(std::launch::async, [&job, index] { return load_for(job, index); });
    };
    // Bad input is reported first, so a failure to make the device waits in its future.
    const Settings given = job.options.settings();
    auto opening = std::async(std::launch::async, [&] { return Renderer(given.device); });
    Input input = load_for(job, 0);
    Renderer renderer = opening.get();
    DeviceSettings device = given.device;

    FrameWriter writer(job, input.settings);
    for (size_t index = 0; index < job.inputs.size(); ++index) {
        names.admit(job.inputs[index], input);
        // A scene file may name a device of its own.
        if (input.settings.device.adapter != device.adapter || input.settings.device.debug != device.debug)
            renderer = Renderer(device = input.settings.device);
        std::future<Input> next = index + 1 < job.inputs.size() ? start_loading(index + 1) : std::future<Input>();
        writer.write_all(renderer, input, index);
        if (next.valid()) input = next.get();
    }
    writer.finish();
}

} // namespace frameproof::cli
