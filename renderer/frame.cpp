#include "renderer/core/timings.h"
#include "renderer/gpu/rules.h"
#include "renderer/shot_state.h"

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
    std::optional<gpu::Mapping> mapping;
};

namespace {

std::unique_ptr<FrameSlot> open_slot(Shot::State& shot) {
    std::unique_lock lock(shot.mutex);
    if (shot.idle_slots.empty()) return std::make_unique<FrameSlot>(shot.workshop->device, shot.plan.most_passes());
    std::unique_ptr<FrameSlot> slot = std::move(shot.idle_slots.back());
    shot.idle_slots.pop_back();
    lock.unlock();
    slot->list.reset();
    return slot;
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

} // namespace

Frame Shot::submit(const FrameRequest& request) {
    const TimedPhase phase("record");
    Timer timer(platform::performance_counter());
    FramePlan& plan = state_->plan;
    gpu::Device& device = state_->workshop->device;
    plan.pose(request.index);

    auto frame = std::make_unique<Frame::State>();
    frame->shot = state_;
    frame->slot = open_slot(*state_);
    frame->request = request;
    auto& [list, queries, readback] = *frame->slot;
    if (request.readback && !readback)
        readback.emplace(device, "a readback buffer", plan.picture().footprint(0).total_bytes,
                         gpu::Buffer::Use::readback);
    queries.begin_frame(list, request.timestamps, request.counters);
    frame->geometry_in_view = plan.record(list, queries, request.index);
    if (request.readback && readback) {
        list.read_back(plan.picture(), *readback);
        queries.end_pass(list, "readback");
    }
    queries.end_frame(list);
    frame->stats.counters = {
        .draws = list.draw_count(), .dispatches = list.dispatch_count(), .gpu_memory_bytes = device.memory_bytes};
    frame->stats.record_seconds = timer.tick();
    frame->fence = list.submit();
    frame->stats.submit_seconds = timer.tick();
    return Frame(std::move(frame));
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
        state_->mapping.reset();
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
    const Timer timer(platform::performance_counter());
    state_->shot->workshop->device.wait(state_->fence, state_->shot->plan.input().settings.device.timeout);
    state_->stats.wait_seconds = timer.total();
    state_->slot->queries.read(state_->fence, state_->stats);
    state_->finished = true;
    return state_->stats;
}

PixelView Frame::pixels() {
    gpu::require(state_->request.readback, "frame", "its pixels were not asked for");
    wait();
    const FramePlan& plan = state_->shot->plan;
    if (!state_->mapping)
        state_->mapping.emplace(state_->slot->readback.value(), state_->shot->workshop->device, state_->fence);
    return {reinterpret_cast<const Rgba8*>(state_->mapping->data()), plan.picture().shape().size,
            plan.picture().footprint(0).placed.Footprint.RowPitch / sizeof(Rgba8), plan.alpha()};
}

bool Frame::is_blank() {
    const FramePlan& plan = state_->shot->plan;
    const Settings& settings = plan.input().settings;
    if (!plan.has_geometry() || settings.allow_blank) return false;
    return !state_->geometry_in_view || is_all(pixels(), background_of(settings));
}

} // namespace frameproof
