#include "cli/render_frames.h"

#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/parallel.h"
#include "renderer/core/values.h"
#include "renderer/image/encode.h"
#include "renderer/image/number_array.h"
#include "renderer/image/png.h"
#include "renderer/load/load.h"
#include "renderer/scene/draw_list.h"

#include <algorithm>
#include <deque>

namespace frameproof::cli {
namespace {

Input load_for(const RenderSpec& spec, const std::string& file) {
    Input input = load_input(utf8_path(file), spec.options);
    int& bit_depth = input.settings.bit_depth;
    for (const Destination& destination : spec.destinations) {
        const std::string extension = destination.extension();
        if (!destination.id.empty())
            input.settings.outputs.push_back(destination.id);
        else if (extension == ".exr")
            bit_depth = 32;
        else if (extension == ".png" && bit_depth == 32)
            throw InputError(destination.option(), "a PNG has 8 or 16 bits; for 32, write an .exr");
        else if (extension != ".png" && bit_depth != 8)
            throw InputError(destination.option(), "it has 8 bits; for more, write a .png or an .exr");
    }
    // With no picture to write, none is refused for being blank.
    if (!spec.writes_picture()) input.settings.allow_blank = true;
    return input;
}

std::string encode(Frame& frame, const Destination& destination, int bit_depth, int quality) {
    const std::string extension = destination.extension();
    if (destination.id.empty() && bit_depth == 8) {
        const PixelView pixels = frame.pixels();
        if (extension == ".png") return encode_png(pixels);
        return blame(destination.option(),
                     [&] { return extension == ".jpg" ? encode_jpeg(pixels, quality) : encode_webp(pixels, quality); });
    }
    const Pixels output = destination.id.empty() ? frame.picture() : frame.output(destination.id);
    return blame(destination.option(), [&] { return encode_numbers(output, extension, bit_depth); });
}

} // namespace

bool RenderSpec::writes_picture() const {
    return std::ranges::count(destinations, "", &Destination::id) > 0;
}

size_t pictures_that_fit(const Settings& settings) {
    constexpr size_t bytes_in_flight = size_t{512} << 20;
    return std::max<size_t>(bytes_in_flight / (settings.size.area() * settings.bit_depth / 2), 1);
}

SharedRenderers::SharedRenderers(const DeviceSettings& settings) {
    open(settings);
}

std::shared_future<std::shared_ptr<Renderer>>& SharedRenderers::open(const DeviceSettings& settings) {
    auto& renderer = renderers_[{settings.adapter, settings.debug}];
    if (!renderer.valid())
        renderer = std::async(std::launch::async, [settings] { return std::make_shared<Renderer>(settings); });
    return renderer;
}

Renderer& SharedRenderers::get(const DeviceSettings& settings) {
    return *open(settings).get();
}

InputRenderer::InputRenderer(const RenderSpec& spec, SharedRenderers& renderers, const std::string& file)
    : spec_(spec), renderers_(renderers), input_(load_for(spec, file)) {}

InputSummary InputRenderer::summary() const {
    const Settings& settings = input_.settings;
    InputSummary summary{settings.frame_count(), settings.size,
                         settings.fps,           settings.device.timeout,
                         input_.files,           !input_.scene->passes.empty() || has_user_materials(*input_.scene)};
    if (settings.has_env_file()) summary.files.push_back(utf8_path(settings.env));
    return summary;
}

Frame InputRenderer::submit(int index) {
    const std::scoped_lock lock(renderers_.mutex);
    throw_if_interrupted();
    if (!shot_) {
        Renderer& renderer = renderers_.get(input_.settings.device);
        shot_ = renderer.prepare(input_);
        check_.emplace(renderer, input_, shot_->passes(), spec_.writes_picture());
    }
    Frame frame = shot_->submit({.index = index});
    if (check_)
        if (const auto found = check_->find(index)) {
            const DiagnosticLog log(input_.settings.policy());
            warn(DiagnosticKind::nan, "", found->message);
            check_.reset();
        }
    return frame;
}

void InputRenderer::encode_frame(Frame& frame, int index, const FrameSink& sink) {
    // Some views of a turntable may well be empty; only an input that never shows is refused.
    if (frame.is_blank() && ++blank_frames_ == input_.settings.frame_count() && shot_) shot_->refuse_blank();
    for (size_t which = 0; which < spec_.destinations.size(); ++which)
        sink(which, index, encode(frame, spec_.destinations[which], input_.settings.bit_depth, spec_.quality));
}

void InputRenderer::draw(int first, int count, const FrameSink& sink) {
    if (count == 1) {
        Frame frame = submit(first);
        return encode_frame(frame, first, sink);
    }
    std::deque<Task> encoders;
    for (int index = first; index < first + count; ++index) {
        if (encoders.size() > std::min(spec_.encoders, pictures_that_fit(input_.settings))) {
            encoders.front().wait();
            encoders.pop_front();
        }
        encoders.emplace_back(
            [&, index, frame = std::make_shared<Frame>(submit(index))] { encode_frame(*frame, index, sink); });
    }
    for (Task& encoder : encoders) encoder.wait();
}

} // namespace frameproof::cli
