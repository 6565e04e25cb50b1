#include "renderer/gpu/device.h"

#include "renderer/gpu/command_list.h"
#include "renderer/gpu/test_device.h"

#include <deque>

namespace frameproof::gpu {
namespace {

class Fences : public OnDevice {
protected:
    /// Nothing that is submitted from now on runs until the returned fence is signalled with 1.
    ComPtr<ID3D12Fence> hold_queue() {
        ComPtr<ID3D12Fence> gate;
        device.check(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&gate)), "create a fence");
        device.check(device.queue()->Wait(gate.Get(), 1), "hold the queue");
        return gate;
    }
};

TEST(Adapters, AnUnknownOneIsADeviceErrorThatListsTheRest) {
    EXPECT_TRUE(fails_with(ExitCode::device_failure, {"no adapter 'Voodoo'", "0 ("},
                           [] { const Device device("Voodoo", test_device_settings().debug); }));
}

TEST_F(Fences, FramesInFlightKeepTheirOwnUploadsAndResults) {
    constexpr uint32_t in_flight = 3;
    struct Frame {
        explicit Frame(Device& device) : list(device), readback(device, "readback", 4, Buffer::Use::readback) {}
        CommandList list;
        Buffer readback;
        FenceValue end;
    };
    Buffer shared(device, "shared", 4, Buffer::Use::gpu_read);
    std::deque<Frame> frames;
    const ComPtr<ID3D12Fence> gate = hold_queue(); // or each frame could finish before the next is recorded
    for (uint32_t number = 0; number < 20; ++number) {
        if (number == in_flight) device.check(gate->Signal(1), "release the queue");
        Frame& frame = number < in_flight ? frames.emplace_back(device) : frames[number % in_flight];
        if (number >= in_flight) {
            device.wait(frame.end, timeout);
            EXPECT_EQ(words_in(frame.readback, frame.end), std::vector{number - in_flight});
            frame.list.reset();
        }
        const UploadArena::Allocation staging = frame.list.upload().allocate(4);
        std::memcpy(staging.data, &number, 4);
        frame.list.copy(staging, shared, 0, 4);
        frame.list.copy(shared, frame.readback);
        frame.end = frame.list.submit();
    }
    run();
}

TEST_F(Fences, AWaitThatNeverEndsTimesOutAndNothingMoreIsSubmitted) {
    const FenceValue never{run().value + 1};
    EXPECT_TRUE(fails_with(ExitCode::device_failure, {"GPU timeout", "0.05 s"}, [&] { device.wait(never, 0.05); }));
    EXPECT_FALSE(device.drain(never, timeout)) << "clean-up does not wait a second time";
    EXPECT_TRUE(fails_with(ExitCode::device_failure, {"timed out"}, [&] { list.submit(); }));
}

// Not one of Fences, which fail when the debug layer complains.
TEST(LostDevice, IsReportedWithItsReasonAndNeverAsAFinishedFrame) {
    Device device(test_device_settings().adapter, test_device_settings().debug);
    const CommandList unclosed(device); // executing one removes the device
    EXPECT_TRUE(fails_with(ExitCode::device_failure, {"the device was lost", "DXGI_ERROR_INVALID_CALL"},
                           [&] { device.wait(device.execute(unclosed.operator->()), 10); }));
}

TEST_F(Fences, AReadbackIsMappedOnlyAfterItsFence) {
    Buffer readback(device, "results", 4, Buffer::Use::readback);
    const FenceValue ahead{run().value + 1};
    EXPECT_TRUE(breaks_rule("results: a readback buffer is mapped only after", [&] { words_in(readback, ahead); }));
}

TEST_F(Fences, AListIsResetOnlyAfterItsFence) {
    const ComPtr<ID3D12Fence> gate = hold_queue();
    const FenceValue end = list.submit();
    EXPECT_FALSE(device.has_reached(end));
    EXPECT_TRUE(breaks_rule("only after its fence", [&] { list.reset(); }));
    device.check(gate->Signal(1), "release the queue");
    device.wait(end, timeout);
    EXPECT_NO_THROW(list.reset());
}

TEST_F(Fences, APoolReportsAListThatCannotBeReset) {
    CommandListPool lists(device);
    const ComPtr<ID3D12Fence> gate = hold_queue();
    const FenceValue end = lists.take()->submit();
    EXPECT_TRUE(breaks_rule("only after its fence", [&] { lists.take(); }));
    device.check(gate->Signal(1), "release the queue");
    device.wait(end, timeout);
    EXPECT_NO_THROW(lists.take());
}

TEST_F(Fences, AStablePowerStateNeverCostsTheDevice) {
    try {
        d3d::set_stable_power_state(device.native());
    } catch (const DeviceError& error) {
        EXPECT_TRUE(contains(error.what(), "Developer Mode"));
    }
    EXPECT_TRUE(device.has_reached(run()));
}

} // namespace
} // namespace frameproof::gpu
