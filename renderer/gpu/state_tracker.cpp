#include "renderer/gpu/state_tracker.h"

#include "renderer/gpu/rules.h"

#include <algorithm>

namespace frameproof::gpu {

void StateTracker::transition(TrackedState& tracked, D3D12_RESOURCE_STATES state, UINT subresource) {
    auto& states = tracked.states;
    if (tracked.kind == TrackedState::Kind::fixed) {
        require((states.front() & state) == state, tracked.name,
                "upload resources stay GENERIC_READ, and readback resources COPY_DEST");
        return;
    }
    if (tracked.kind == TrackedState::Kind::buffer && states.front() == D3D12_RESOURCE_STATE_COMMON)
        buffers_.push_back(&tracked);

    const bool uniform = std::equal(states.begin() + 1, states.end(), states.begin());
    if (subresource == all_subresources && uniform) {
        add_barrier(tracked, all_subresources, states.front(), state);
        std::fill(states.begin(), states.end(), state);
        return;
    }
    for (UINT index = 0; index < states.size(); ++index) {
        if (subresource != all_subresources && subresource != index) continue;
        add_barrier(tracked, index, states[index], state);
        states[index] = state;
    }
}

void StateTracker::add_barrier(TrackedState& tracked, UINT subresource, D3D12_RESOURCE_STATES from,
                               D3D12_RESOURCE_STATES to) {
    // The debug layer warns of two transitions of one subresource in a batch, so they are made one.
    const auto earlier = std::find_if(pending_.rbegin(), pending_.rend(), [&](const D3D12_RESOURCE_BARRIER& due) {
        return due.Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION && due.Transition.pResource == tracked.resource &&
               (due.Transition.Subresource == subresource || due.Transition.Subresource == all_subresources ||
                subresource == all_subresources);
    });
    if (earlier != pending_.rend() && earlier->Transition.Subresource == subresource) {
        if (from == to) return;
        from = earlier->Transition.StateBefore;
        pending_.erase(std::next(earlier).base());
    }

    D3D12_RESOURCE_BARRIER barrier{};
    if (from != to) {
        barrier.Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION;
        barrier.Transition = {tracked.resource, subresource, from, to};
    } else if (to == D3D12_RESOURCE_STATE_UNORDERED_ACCESS) {
        barrier.Type = D3D12_RESOURCE_BARRIER_TYPE_UAV;
        // vkd3d takes every subresource of a named resource to be in this state, which Direct3D does not ask.
        barrier.UAV = {tracked.states.size() == 1 ? tracked.resource : nullptr};
    } else {
        return;
    }
    pending_.push_back(barrier);
}

void StateTracker::decay() {
    for (TrackedState* buffer : buffers_) buffer->states.front() = D3D12_RESOURCE_STATE_COMMON;
    buffers_.clear();
}

} // namespace frameproof::gpu
