#include "cli/render_job.h"

#include "cli/terminal.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/output.h"
#include "renderer/core/text.h"
#include "renderer/core/workers.h"
#include "renderer/image/png.h"
#include "renderer/load/load.h"
#include "renderer/platform/system.h"
#include "renderer/renderer.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <set>

namespace frameproof::cli {
namespace {

std::string output_name(const RenderJob& job, const std::string& input, int frame) {
    return replace_all(replace_all(job.output, "{frame}", format_text("{:04}", frame)), "{name}",
                       to_utf8(utf8_path(input).stem()));
}

void check_output_names(const RenderJob& job) {
    if (job.output == "-") {
        if (job.inputs.size() > 1) throw InputError("-o - writes one PNG, and there are several inputs");
        if (platform::stdout_is_terminal()) throw InputError("-o - would write a PNG to the terminal; redirect it");
        return;
    }
    // This also keeps a forgotten file name after -o from overwriting a model.
    if (lower_extension(utf8_path(job.output)) != ".png")
        throw InputError(format_text("-o {}: the output is a PNG, so its name must end in .png", job.output));
    if (output_name(job, "", 0).find('{') != std::string::npos)
        warn(format_text("-o {}: only {{name}} and {{frame}} are replaced; other braces stay in the name", job.output));
    std::map<std::string, const std::string*> writers;
    for (const std::string& input : job.inputs) {
        const auto [first, is_new] = writers.emplace(output_name(job, input, 0), &input);
        if (!is_new)
            throw InputError(format_text(
                "{} and {} would both be written to {}; {}", *first->second, input, first->first,
                job.output.find("{name}") == std::string::npos ? "put {name} in the output" : "render them apart"));
    }
}

/// Keeps a picture from replacing a texture, as "-o {name}.png" beside chair.obj and its chair.png would.
class OverwriteGuard {
public:
    void add(const RenderJob& job, size_t index, const Input& input) {
        for (const Path& file : input.files) note(file, read_, replaced_);
        for (int frame = 0; frame < input.settings.frame_count(); ++frame)
            note(utf8_path(output_name(job, job.inputs[index], frame)), replaced_, read_);
    }

private:
    static void note(const Path& path, std::set<Path>& these, const std::set<Path>& others) {
        std::error_code absent;
        const Path real = std::filesystem::canonical(path, absent);
        if (absent) return;
        if (others.contains(real))
            throw InputError(
                format_text("{} is read by an input, and the output would replace it; choose another name or folder",
                            to_utf8(path)));
        these.insert(real);
    }

    std::set<Path> read_;
    std::set<Path> replaced_;
};

/// As many as there are cores, unless their pictures would take too much memory.
size_t encoder_count(Size size) {
    constexpr size_t pixels_in_flight = size_t{128} << 20;
    return std::clamp<size_t>(pixels_in_flight / size.area(), 1, core_count());
}

/// Takes frames as they are submitted, and turns them into files.
class FrameWriter {
public:
    FrameWriter(const RenderJob& job, Size size) : job_(job), encoders_(encoder_count(size)) {}

    void write_all(Shot shot, size_t input, int frames) {
        // Some views of a turntable may well be empty; only an input that never shows is refused.
        auto blank_frames = std::make_shared<std::atomic<int>>();
        for (int index = 0; index < frames; ++index) {
            throw_if_interrupted();
            status_.show(format_text("{} ({} of {}): frame {} of {}", job_.inputs[input], input + 1, job_.inputs.size(),
                                     index + 1, frames));
            encoders_.push([=, this, frame = std::make_shared<Frame>(shot.submit({.index = index}))] {
                if (frame->is_blank() && ++*blank_frames == frames) shot.refuse_blank();
                const std::string png = encode_png(frame->pixels());
                if (job_.output == "-")
                    write_stdout(png);
                else
                    files_.add(utf8_path(output_name(job_, job_.inputs[input], index)), png);
            });
        }
    }

    void finish() {
        encoders_.finish();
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
    check_output_names(job);
    const auto start_loading = [&](size_t index) {
        return std::async(std::launch::async,
                          [&job, index] { return load_input(utf8_path(job.inputs[index]), job.options); });
    };
    // Bad input is reported first, so a failure to make the device waits in its future.
    const Settings given = job.options.settings();
    auto opening = std::async(std::launch::async, [&] { return Renderer(given.device); });
    Input input = load_input(utf8_path(job.inputs.front()), job.options);
    Renderer renderer = opening.get();
    DeviceSettings device = given.device;

    FrameWriter writer(job, input.settings.size);
    OverwriteGuard guard;
    for (size_t index = 0; index < job.inputs.size(); ++index) {
        guard.add(job, index, input);
        const int frames = input.settings.frame_count();
        if (frames > 1 && job.output == "-")
            throw InputError(format_text("-o - writes one PNG, and there are {} frames", frames));
        if (frames > 1 && job.output.find("{frame}") == std::string::npos)
            throw InputError(format_text("-o {}: there are {} frames, so the output needs {{frame}} in its name",
                                         job.output, frames));
        // A scene file may name a device of its own.
        if (input.settings.device.adapter != device.adapter || input.settings.device.debug != device.debug)
            renderer = Renderer(device = input.settings.device);
        std::future<Input> next = index + 1 < job.inputs.size() ? start_loading(index + 1) : std::future<Input>();
        writer.write_all(renderer.prepare(input), index, frames);
        if (next.valid()) input = next.get();
    }
    writer.finish();
}

} // namespace frameproof::cli
