#include "renderer/core/interrupt.h"
#include "renderer/core/timings.h"
#include "renderer/gpu/rules.h"
#include "renderer/image/color.h"
#include "renderer/image/convert.h"
#include "renderer/shot_state.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace frameproof {

struct Frame::State {
    std::shared_ptr<Shot::State> shot;
    std::unique_ptr<FrameSlot> slot;
    FrameRequest request;
    gpu::FenceValue fence;
    FrameStats stats;
    bool geometry_in_view = false;
    bool finished = false;
    Image reduced; // the picture in 8 bits, if it has more
};

namespace {

std::unique_ptr<FrameSlot> open_slot(Shot::State& shot) {
    std::unique_lock lock(shot.mutex);
    if (shot.idle_slots.empty())
        return std::make_unique<FrameSlot>(*shot.context, static_cast<UINT>(shot.plan.passes().size()));
    std::unique_ptr<FrameSlot> slot = std::move(shot.idle_slots.back());
    shot.idle_slots.pop_back();
    lock.unlock();
    slot->list->reset();
    return slot;
}

/// Rows of RGBA floats, as a device writes them to a UNORM target.
Image to_unorm8(const std::byte* rows, uint64_t row_pitch, Size size) {
    Image image(size);
    for (int y = 0; y < size.height; ++y) {
        const std::span values(reinterpret_cast<const float*>(rows + y * row_pitch), size_t{4} * size.width);
        std::ranges::transform(values, reinterpret_cast<uint8_t*>(&image.at(0, y)), [](float value) {
            return static_cast<uint8_t>(std::rint(std::min(std::max(0.0F, 255 * value), 255.0F)));
        });
    }
    return image;
}

bool is_all(const PixelView& view, Rgba8 background) {
    const auto shows = [&](Rgba8 pixel) { return background.a == 0 ? pixel.a != 0 : pixel != background; };
    for (int y = 0; y < view.size.height; ++y) {
        // From the middle outwards, where a model is found soonest.
        const Rgba8* row = view.row((y + view.size.height / 2) % view.size.height);
        if (std::any_of(row, row + view.size.width, shows)) return false;
    }
    return true;
}

bool is_all(const Pixels& picture, Rgba8 background) {
    const auto level = [&](uint8_t value) {
        return picture.is_all(NumberType::float32) ? from_srgb8(value) : value / 255.0;
    };
    const std::array<double, 4> wanted{level(background.r), level(background.g), level(background.b), 0};
    for (int y = 0; y < picture.size.height; ++y)
        for (int x = 0; x < picture.size.width; ++x)
            for (int channel = 0; channel < 4; ++channel)
                if ((channel == 3) == (background.a == 0) &&
                    !(std::abs(picture.at(x, y, channel) - wanted[channel]) < 1e-4))
                    return false;
    return true;
}

FrameCapture& capture_of(Shot::State& shot) {
    if (!shot.capture) shot.capture = std::make_unique<FrameCapture>(shot.plan.resources(), shot.plan.passes());
    return *shot.capture;
}

Frame submit_one(const std::shared_ptr<Shot::State>& shot, const FrameRequest& request) {
    const TimedPhase phase("record");
    Timer timer(os::performance_counter());
    gpu::Device& device = shot->context->device;
    shot->plan.pose(request.index);

    auto frame = std::make_unique<Frame::State>(Frame::State{shot, open_slot(*shot), request});
    gpu::CommandList& list = *frame->slot->list;
    gpu::FrameQueries& queries = frame->slot->queries;
    queries.begin_frame(list, request.timestamps, request.counters);
    try {
        frame->geometry_in_view =
            shot->plan.record(list, queries, request.index, request.readback ? &frame->slot->readbacks : nullptr,
                              [&](const FrameContext& context, const Pass& pass) {
                                  if (request.on_write) capture_of(*shot).show(context, pass, request.on_write);
                              });
    } catch (...) {
        // A pass may have submitted a part of the frame that is still running.
        if (!device.drain(list.last_submission(), shot->plan.input().settings.device.timeout))
            std::ignore = frame.release();
        throw;
    }
    queries.end_frame(list);
    frame->stats.counters.gpu_memory_bytes = device.memory_bytes;
    frame->stats.record_seconds = timer.tick();
    frame->fence = list.submit();
    frame->stats.submit_seconds = timer.tick();
    shot->next_index = request.index + 1;
    return Frame(std::move(frame));
}

} // namespace

Frame Shot::submit(const FrameRequest& request) {
    if (has_history())
        for (int index = state_->next_index <= request.index ? state_->next_index : 0; index < request.index; ++index) {
            throw_if_interrupted();
            submit_one(state_, {.index = index, .readback = false, .on_write = request.on_write}).wait();
        }
    return submit_one(state_, request);
}

const std::vector<WriteInfo>& Shot::writes() const {
    return capture_of(*state_).writes();
}

bool Shot::has_history() const {
    return state_->plan.resources().storage.has_history();
}

Frame::Frame(std::unique_ptr<State> state) : state_(std::move(state)) {}
Frame::Frame(Frame&&) noexcept = default;

Frame& Frame::operator=(Frame&& other) noexcept {
    const Frame replaced(std::exchange(state_, std::move(other.state_)));
    return *this;
}

Frame::~Frame() {
    if (!state_) return;
    try {
        wait();
        const std::scoped_lock lock(state_->shot->mutex);
        state_->shot->idle_slots.push_back(std::move(state_->slot));
    } catch (...) {
        // The GPU may still be running, so nothing that the frame uses, down to the device, may be released.
        std::ignore = state_.release();
    }
}

const FrameStats& Frame::wait() {
    if (state_->finished) return state_->stats;
    const TimedPhase phase("wait for the GPU");
    const Timer timer(os::performance_counter());
    state_->shot->context->device.wait(state_->fence, state_->shot->plan.input().settings.device.timeout);
    state_->stats.wait_seconds = timer.total();
    state_->slot->queries.read(state_->fence, state_->stats);
    state_->finished = true;
    return state_->stats;
}

PixelView Frame::pixels() {
    const SceneResources& resources = state_->shot->plan.resources();
    gpu::require(state_->request.readback, "frame", "its pixels were not asked for");
    if (resources.settings.bit_depth != 8) {
        if (state_->reduced.pixels.empty()) state_->reduced = to_preview(picture());
        return state_->reduced;
    }
    wait();
    gpu::Readback& readback = state_->slot->readbacks.front();
    if (resources.targets.is_unclamped()) {
        if (state_->reduced.pixels.empty())
            state_->reduced = to_unorm8(readback.map(state_->fence), readback.row_pitch(), resources.settings.size);
        return state_->reduced;
    }
    return {reinterpret_cast<const Rgba8*>(readback.map(state_->fence)), resources.settings.size,
            readback.row_pitch() / sizeof(Rgba8), resources.targets.picture.alpha};
}

Pixels Frame::picture() {
    const SceneResources& resources = state_->shot->plan.resources();
    if (resources.settings.bit_depth == 8) return to_numbers(pixels());
    gpu::require(state_->request.readback, "frame", "its pixels were not asked for");
    wait();
    const Picture& drawn = resources.targets.picture;
    const FormatInfo& format = drawn.target->texture.format();
    Pixels copy =
        make_pixels(format.format, resources.settings.size, state_->slot->readbacks.front().packed(state_->fence));
    const std::string_view opaque =
        format.kind == NumberKind::floating ? std::string_view("\0\0\x80\x3F", 4) : "\xFF\xFF";
    for (size_t end = format.bytes; drawn.alpha == PixelView::Alpha::ignored && end <= copy.bytes.size();
         end += format.bytes)
        opaque.copy(&copy.bytes[end - opaque.size()], opaque.size());
    return copy;
}

std::optional<Pixels> Frame::unclamped() {
    const SceneResources& resources = state_->shot->plan.resources();
    if (!state_->request.readback || !resources.targets.is_unclamped()) return std::nullopt;
    wait();
    return make_pixels(PixelFormat::rgba32f, resources.settings.size,
                       state_->slot->readbacks.front().packed(state_->fence));
}

Pixels Frame::output(std::string_view name) {
    const std::vector<NamedOutput>& outputs = state_->shot->plan.resources().outputs;
    const auto found = std::ranges::find(outputs, name, &NamedOutput::name);
    gpu::require(state_->request.readback && found != outputs.end(), name, "this output was not asked for");
    wait();
    return state_->shot->plan.resources().contents_of(
        found->view, state_->slot->readbacks.at(1 + (found - outputs.begin())).packed(state_->fence));
}

bool Frame::is_blank() {
    const SceneResources& resources = state_->shot->plan.resources();
    const Settings& settings = resources.settings;
    if (resources.draws.batches().empty()) return false;
    if (!state_->geometry_in_view) return true;
    return settings.bit_depth == 8 ? is_all(pixels(), background_of(settings))
                                   : is_all(picture(), background_of(settings));
}

} // namespace frameproof
