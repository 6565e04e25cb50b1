#include "bench/run/sampler.h"

#include "bench/judge/samples.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/parallel.h"
#include "renderer/d3d/busy_wait.h"
#include "renderer/image/png.h"
#include "renderer/jobs/session.h"
#include "renderer/os/system.h"
#include "version.h"

#include <deque>

namespace frameproof::bench {
namespace {

constexpr size_t fewest_timed_frames = 3;
constexpr size_t most_timed_frames = 100'000;

/// The frames of the input's sequence that a run draws, over and over.
struct FrameRange {
    int first = 0;
    int count = 1;
};

/// Keeps a number of frames in flight, and times each as it is done.
class FrameLoop {
public:
    FrameLoop(Drawing& drawing, const Sampling& sampling, FrameRange range)
        : drawing_(drawing), sampling_(sampling), range_(range), timer_(os::performance_counter()) {}

    [[nodiscard]] double elapsed() const { return timer_.total(); }

    TimedFrame next() {
        throw_if_interrupted();
        while (std::ssize(in_flight_) < sampling_.frames_in_flight) submit();
        auto& [record_start, frame] = in_flight_.front();
        TimedFrame timed{.record_start = record_start, .wait_start = timer_.total()};
        timed.stats = frame.wait();
        if (sampling_.png) {
            const double start = timer_.total();
            encode_png(frame.pixels());
            timed.png_seconds = timer_.total() - start;
        }
        in_flight_.pop_front();
        timed.frame_seconds = timer_.tick();
        return timed;
    }

private:
    void submit() {
        const double start = timer_.total();
        const FrameRequest request{
            .index = range_.first + index_, .readback = sampling_.readback || sampling_.png, .timestamps = true};
        in_flight_.emplace_back(start, drawing_.submit(request));
        index_ = (index_ + 1) % range_.count;
    }

    Drawing& drawing_;
    Sampling sampling_;
    FrameRange range_;
    int index_ = 0;
    Timer timer_;
    std::deque<std::pair<double, Frame>> in_flight_;
};

/// A sequence is timed a whole number of times, so that a quicker side is not given other frames than a slower one.
std::vector<TimedFrame> time_frames(FrameLoop& loop, double seconds, size_t sequence_length,
                                    const FrameRateListener& listener) {
    std::vector<TimedFrame> frames;
    const double end = loop.elapsed() + seconds;
    double second_start = loop.elapsed();
    int frames_this_second = 0;
    while (frames.size() < fewest_timed_frames || frames.size() % sequence_length != 0 ||
           (loop.elapsed() < end && frames.size() < most_timed_frames)) {
        frames.push_back(loop.next());
        ++frames_this_second;
        if (const double now = loop.elapsed(); now - second_start >= 1) {
            listener(1000 * (now - second_start) / frames_this_second);
            second_start = now;
            frames_this_second = 0;
        }
    }
    return frames;
}

/// Holds the frame to the rules about blank pictures and NaN.
void take_picture(Drawing& drawing, int index, RunReport& report) {
    Frame frame = drawing.draw(index, {.runs_assertions = false});
    const Image image = to_image(frame.pixels());
    report.picture_hash = hash_picture(image);
    report.is_blank = shows_nothing(image, drawing.input().settings.background);
    report.png = encode_png(image);
}

void warm_up(FrameLoop& loop, const Sampling& sampling, const FrameStats& first_frame) {
    // A frame that outlasts a whole run has warmed the device, and another would only delay the verdict.
    if (sampling.frames_in_flight == 1 && first_frame.wait_seconds > sampling.warm_up_seconds + sampling.seconds)
        return;
    for (int frame = 0; frame < sampling.frames_in_flight || loop.elapsed() < sampling.warm_up_seconds; ++frame)
        loop.next();
}

void sample(const RunRequest& request, Session& session, DeviceSet& devices, const FrameRateListener& listener,
            RunReport& report) {
    const Sampling& sampling = request.sampling;
    Timer setup(os::performance_counter());

    const Input input = session.load(request.input, request.options);
    const Settings& settings = input.settings;
    const DiagnosticLog log(settings.policy());
    report.settings = {{"size", format_text("{}x{}", settings.size.width, settings.size.height)},
                       {"msaa", std::to_string(settings.msaa)},
                       {"supersample", std::to_string(settings.supersample)}};
    report.measures.set("load_ms", 1000 * setup.tick());

    if (sampling.busy_wait) d3d::enable_busy_waiting();
    Renderer& renderer = *devices.get(settings.device);
    renderer.prefer_frame_rate();
    if (sampling.stable_power) renderer.use_stable_power_state();
    report.adapter = renderer.adapter();
    // Two threads spin, ours and the runtime's. A software device needs the cores for drawing.
    report.can_busy_wait = report.adapter.kind == AdapterInfo::Kind::hardware && core_count() >= 4;
    report.measures.set("device_ms", 1000 * setup.tick());

    Drawing& drawing = session.prepare(input);
    report.measures.set("upload_ms", 1000 * (setup.tick() - drawing.shot().pipeline_seconds()));
    report.measures.set("pipelines_ms", 1000 * drawing.shot().pipeline_seconds());

    if (request.frame >= settings.frame_count())
        throw InputError(format_text("frame {} needs a longer sequence; give the case 'frames' or 'turntable'",
                                     request.frame.value_or(0)));
    const FrameRange range{request.frame.value_or(0), request.frame ? 1 : settings.frame_count()};
    if (request.trial) take_picture(drawing, range.first, report);
    // Pipeline statistics slow a frame down, so they come from this one, which is not timed.
    const FrameStats first_frame = drawing.submit({.index = range.first, .readback = false, .counters = true}).wait();
    if (request.trial) {
        report.measures = pass_counter_measures(first_frame);
        report.files = session.included_files();
        return;
    }

    FrameLoop loop(drawing, sampling, range);
    warm_up(loop, sampling, first_frame);
    report.measures.set("warm_up_ms", 1000 * setup.tick());
    const Measures counters = counter_measures(first_frame.counters);
    for (const auto& [name, value] : counters.entries()) report.measures.set(name, value);

    report.frames = to_samples(time_frames(loop, sampling.seconds, range.count, listener));
}

} // namespace

std::string hash_picture(const Image& image) {
    const std::string_view bytes(reinterpret_cast<const char*>(image.pixels.data()), image.size.area() * sizeof(Rgba8));
    return hash_text(hash_bytes(bytes));
}

bool shows_nothing(const Image& image, Rgba8 background) {
    const std::span pixels(image.pixels.data(), image.size.area());
    return std::ranges::all_of(pixels, [](Rgba8 pixel) { return pixel.r == 0 && pixel.g == 0 && pixel.b == 0; }) ||
           std::ranges::count(pixels, background) == std::ssize(pixels);
}

RunReport sample_frames(const RunRequest& request, const FrameRateListener& listener) {
    RunReport report{.version = std::string(version)};
    const auto devices = std::make_shared<DeviceSet>();
    Session session(devices);
    try {
        sample(request, session, *devices, listener, report);
    } catch (const Error& error) {
        report.error = error.diagnostic();
    }
    if (request.trial) std::ranges::copy(session.files_read(), std::back_inserter(report.files));
    return report;
}

} // namespace frameproof::bench
