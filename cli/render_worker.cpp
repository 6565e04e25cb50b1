#include "cli/render_worker.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <map>
#include <mutex>

// A request is {"open", spec}, {"load", spec, file}, or for that file {"adapter"} or {"draw", first frame, count}.
namespace frameproof::cli {
namespace {

using os::Message;

Message parts_of(std::string_view bytes) {
    return os::decode_message(bytes).value();
}

RenderSpec decode_spec(std::string_view bytes) {
    const Message parts = parts_of(bytes);
    RenderSpec spec{
        .quality = std::stoi(parts.at(2)), .strict = !parts.at(3).empty(), .encoders = std::stoul(parts.at(4))};
    const Message destinations = parts_of(parts[0]);
    const Message options = parts_of(parts[1]);
    for (size_t at = 0; at < destinations.size(); at += 2)
        spec.destinations.push_back({destinations[at], destinations.at(at + 1)});
    for (size_t at = 0; at < options.size(); at += 2) spec.options.add(options[at], options.at(at + 1));
    return spec;
}

Message encode_summary(const InputSummary& summary) {
    Message parts{std::to_string(summary.frames),      std::to_string(summary.size.width),
                  std::to_string(summary.size.height), format_text("{}", summary.fps),
                  format_text("{}", summary.timeout),  summary.has_user_shaders ? "shaders" : ""};
    for (const Path& file : summary.files) parts.push_back(to_utf8(file));
    return parts;
}

InputSummary decode_summary(const Message& parts) {
    InputSummary summary{.frames = std::stoi(parts.at(0)),
                         .size = {std::stoi(parts.at(1)), std::stoi(parts.at(2))},
                         .fps = parse_number(parts.at(3)).value_or(0),
                         .timeout = parse_number(parts.at(4)).value_or(0),
                         .has_user_shaders = !parts.at(5).empty()};
    for (const std::string& file : std::span(parts).subspan(6)) summary.files.push_back(utf8_path(file));
    return summary;
}

/// What a worker keeps between requests.
class RenderServer {
public:
    Message answer(const Message& request) {
        if (request.at(0) == "draw") return draw(std::stoi(request.at(1)), std::stoi(request.at(2)));
        if (request[0] == "adapter")
            return {input_->device().adapter, renderers_->get(input_->device()).adapter().name};
        input_.reset();
        spec_ = decode_spec(request.at(1));
        const DeviceSettings device = spec_.options.settings().device;
        if (!renderers_) renderers_ = std::make_unique<SharedRenderers>(device);
        if (request[0] == "open") return {renderers_->get(device).adapter().name};
        input_ = std::make_unique<InputRenderer>(spec_, *renderers_, request.at(2));
        return encode_summary(input_->summary());
    }

private:
    /// The bytes of each destination, frame after frame.
    Message draw(int first, int count) {
        const size_t each = spec_.destinations.size();
        Message files(each * count);
        input_->draw(first, count, [&](size_t destination, int frame, std::string bytes) {
            files[each * (frame - first) + destination] = std::move(bytes);
        });
        return files;
    }

    RenderSpec spec_;
    std::unique_ptr<SharedRenderers> renderers_;
    std::unique_ptr<InputRenderer> input_;
};

Message serve_render(const Message& request) {
    // With FRAMEPROOF_WORKER empty, each of several threads is its own worker.
    thread_local RenderServer server;
    return server.answer(request);
}

/// Holds each adapter setting to the adapter that it chose first. After a GPU has gone, `auto` would find the next.
void refuse_other_adapter(const std::string& setting, const std::string& name) {
    static std::mutex mutex;
    static std::map<std::string, std::string> first_names;
    const std::scoped_lock lock(mutex);
    if (const std::string& first = first_names.try_emplace(setting, name).first->second; first != name)
        throw DeviceError(
            format_text("the run began on {}, which has gone; the adapter '{}' now means {}", first, setting, name));
}

/// Beyond --timeout: for the device to be made, for shaders to compile and for pictures to be encoded.
constexpr double spare_seconds = 60;

} // namespace

std::string encode_spec(const RenderSpec& spec) {
    Message destinations;
    Message options;
    for (const Destination& one : spec.destinations) destinations.insert(destinations.end(), {one.id, one.pattern});
    for (const Options::Entry& one : spec.options.entries()) options.insert(options.end(), {one.name, one.value});
    return os::encode_message({os::encode_message(destinations), os::encode_message(options),
                               std::to_string(spec.quality), spec.strict ? "strict" : "",
                               std::to_string(spec.encoders)});
}

const os::WorkerJob render_worker_job{"render", serve_render};

void IsolatedInputRenderer::check_device(const RenderSpec& spec, os::Worker& worker) {
    try {
        worker.run(render_worker_job, {"open", encode_spec(spec)}, {.seconds = spare_seconds});
    } catch (const os::WorkerFailure& failure) {
        throw DeviceError(format_text("making the device {}", failure.what()));
    }
}

IsolatedInputRenderer::IsolatedInputRenderer(const RenderSpec& spec, os::Worker& worker, std::string file,
                                             uint64_t memory_limit)
    : worker_(worker), file_(std::move(file)), memory_limit_(memory_limit) {
    constexpr double least_seconds = 10; // a short --timeout is meant for shaders
    const double seconds = std::max(spec.options.settings().device.timeout, least_seconds);
    summary_ = decode_summary(run("loading", {"load", encode_spec(spec), file_}, seconds));
}

void IsolatedInputRenderer::draw(int first, int count, const FrameSink& sink) {
    // Before the first frame, which may be the one that loses the device.
    const Message adapter = run("making the device for", {"adapter"}, spare_seconds);
    refuse_other_adapter(adapter.at(0), adapter.at(1));

    // A reply is held whole on both sides, so a long sequence comes in parts.
    constexpr size_t pixels_in_reply = size_t{32} << 20;
    const auto step = static_cast<int>(std::clamp<size_t>(pixels_in_reply / summary_.size.area(), 1, 64));
    for (const int end = first + count; first < end; first += step) {
        const int frames = std::min(step, end - first);
        Message files = run("drawing", {"draw", std::to_string(first), std::to_string(frames)},
                            summary_.timeout * frames + spare_seconds);
        const size_t each = files.size() / frames;
        for (size_t at = 0; at < files.size(); ++at)
            sink(at % each, first + static_cast<int>(at / each), std::move(files[at]));
    }
}

Message IsolatedInputRenderer::run(std::string_view activity, const Message& request, double seconds) {
    try {
        return worker_.run(render_worker_job, request, {seconds, memory_limit_});
    } catch (const os::WorkerFailure& failure) {
        throw os::WorkerFailure(format_text("{}: {} it {}", file_, activity, failure.what()));
    }
}

} // namespace frameproof::cli
