#pragma once

#include "renderer/d3d/direct3d.h"

#include <vector>

namespace frameproof::gpu {

inline constexpr UINT all_subresources = D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES;

/// The states that a resource will be in when all the commands recorded so far have run. One queue runs the lists in
/// the order of their recording, so a resource can carry its own.
struct TrackedState {
    enum class Kind : uint8_t {
        texture,
        buffer, // decays to COMMON after each submission
        fixed   // in an upload or readback heap
    };

    ID3D12Resource* resource = nullptr;
    std::string name;
    Kind kind = Kind::texture;
    std::vector<D3D12_RESOURCE_STATES> states; // one for each subresource, or one for all
};

/// Turns "I need it in this state" into batches of barriers. It makes no Direct3D call.
class StateTracker {
public:
    /// Asking for UNORDERED_ACCESS when already there orders the next work after the last with a UAV barrier.
    void transition(TrackedState& tracked, D3D12_RESOURCE_STATES state, UINT subresource = all_subresources);
    /// The barriers that are due before the next command.
    [[nodiscard]] const std::vector<D3D12_RESOURCE_BARRIER>& pending() const { return pending_; }
    void clear_pending() { pending_.clear(); }
    /// The list has been submitted.
    void decay();

private:
    void add_barrier(TrackedState& tracked, UINT subresource, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to);

    std::vector<D3D12_RESOURCE_BARRIER> pending_;
    std::vector<TrackedState*> buffers_;
};

} // namespace frameproof::gpu
