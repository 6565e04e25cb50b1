#include "renderer/gpu/state_tracker.h"

#include "renderer/gpu/test_device.h"

namespace frameproof::gpu {
namespace {

constexpr auto common = D3D12_RESOURCE_STATE_COMMON;
constexpr auto copy_dest = D3D12_RESOURCE_STATE_COPY_DEST;
constexpr auto copy_source = D3D12_RESOURCE_STATE_COPY_SOURCE;
constexpr auto drawn_to = D3D12_RESOURCE_STATE_RENDER_TARGET;
constexpr auto unordered = D3D12_RESOURCE_STATE_UNORDERED_ACCESS;

class Tracking : public testing::Test {
protected:
    /// Subresource, before, after. A UAV barrier reads as one from UNORDERED_ACCESS to itself.
    using Barriers = std::vector<std::tuple<UINT, D3D12_RESOURCE_STATES, D3D12_RESOURCE_STATES>>;

    Barriers flush() {
        Barriers barriers;
        for (const D3D12_RESOURCE_BARRIER& barrier : tracker.pending()) {
            if (barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_UAV) {
                barriers.emplace_back(all_subresources, unordered, unordered);
                continue;
            }
            const D3D12_RESOURCE_TRANSITION_BARRIER& change = barrier.Transition;
            EXPECT_NE(change.StateBefore, change.StateAfter);
            barriers.emplace_back(change.Subresource, change.StateBefore, change.StateAfter);
        }
        tracker.clear_pending();
        return barriers;
    }

    // The tracker only compares resources' addresses.
    TrackedState texture{reinterpret_cast<ID3D12Resource*>(&texture), "texture", TrackedState::Kind::texture,
                         std::vector(3, copy_dest)};
    TrackedState buffer{reinterpret_cast<ID3D12Resource*>(&buffer), "buffer", TrackedState::Kind::buffer, {common}};
    StateTracker tracker;
};

TEST_F(Tracking, NamesOnlyTheTargetStateAndSkipsWhatIsNotNeeded) {
    tracker.transition(texture, drawn_to);
    tracker.transition(buffer, copy_dest);
    EXPECT_EQ(flush(), (Barriers{{all_subresources, copy_dest, drawn_to}, {all_subresources, common, copy_dest}}));
    tracker.transition(texture, drawn_to);
    EXPECT_EQ(flush(), Barriers{});
}

TEST_F(Tracking, SubresourcesPartAndJoinAgain) {
    tracker.transition(texture, drawn_to, 1);
    EXPECT_EQ(flush(), (Barriers{{1, copy_dest, drawn_to}}));
    tracker.transition(texture, drawn_to);
    EXPECT_EQ(flush(), (Barriers{{0, copy_dest, drawn_to}, {2, copy_dest, drawn_to}}));
    tracker.transition(texture, copy_source);
    EXPECT_EQ(flush(), (Barriers{{all_subresources, drawn_to, copy_source}}));
}

TEST_F(Tracking, TwoTransitionsInABatchBecomeOneOrNone) {
    tracker.transition(texture, drawn_to);
    tracker.transition(texture, copy_source);
    EXPECT_EQ(flush(), (Barriers{{all_subresources, copy_dest, copy_source}}));
    tracker.transition(texture, drawn_to);
    tracker.transition(texture, copy_source);
    EXPECT_EQ(flush(), Barriers{});
}

TEST_F(Tracking, ATransitionOfOneMipKeepsItsPlaceBetweenThoseOfTheWhole) {
    tracker.transition(texture, copy_source, 0);
    tracker.transition(texture, copy_source);
    tracker.transition(texture, drawn_to);
    tracker.transition(texture, copy_dest, 0);
    EXPECT_EQ(flush(), (Barriers{{0, copy_dest, copy_source},
                                 {1, copy_dest, copy_source},
                                 {2, copy_dest, copy_source},
                                 {all_subresources, copy_source, drawn_to},
                                 {0, drawn_to, copy_dest}}));
}

TEST_F(Tracking, DependentUnorderedWorkGetsABarrier) {
    tracker.transition(buffer, unordered);
    EXPECT_EQ(flush(), (Barriers{{all_subresources, common, unordered}}));
    tracker.transition(buffer, unordered);
    EXPECT_EQ(flush(), (Barriers{{all_subresources, unordered, unordered}}));
    tracker.transition(buffer, copy_source);
    tracker.transition(buffer, unordered);
    EXPECT_EQ(flush(), (Barriers{{all_subresources, unordered, unordered}}));
}

TEST_F(Tracking, BuffersDecayToCommonAndTexturesDoNot) {
    for (int submission = 0; submission < 2; ++submission) {
        tracker.transition(buffer, copy_dest);
        EXPECT_EQ(flush(), (Barriers{{all_subresources, common, copy_dest}}));
        tracker.transition(texture, drawn_to);
        EXPECT_EQ(flush().size(), submission == 0 ? 1U : 0U);
        tracker.decay();
    }
}

TEST_F(Tracking, UploadAndReadbackResourcesKeepTheirStates) {
    TrackedState upload{nullptr, "staging", TrackedState::Kind::fixed, {D3D12_RESOURCE_STATE_GENERIC_READ}};
    TrackedState readback{nullptr, "results", TrackedState::Kind::fixed, {copy_dest}};
    tracker.transition(upload, copy_source);
    tracker.transition(readback, copy_dest);
    EXPECT_EQ(flush(), Barriers{});
    EXPECT_TRUE(breaks_rule("staging: upload resources stay", [&] { tracker.transition(upload, copy_dest); }));
    EXPECT_TRUE(breaks_rule("results", [&] { tracker.transition(readback, copy_source); }));
}

} // namespace
} // namespace frameproof::gpu
