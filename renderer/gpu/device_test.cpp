#include "renderer/gpu/device.h"

#include "renderer/gpu/test_device.h"

#include <deque>

namespace frameproof::gpu {
namespace {

using Fences = OnDevice;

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
    for (uint32_t number = 0; number < 20; ++number) {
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
    Buffer result(device, "result", 4 << 20, Buffer::Use::gpu_write);
    bind_compute(R"(RWByteAddressBuffer result;
                    [numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) { result.Store(4 * id.x, 1); })",
                 {{"result", BufferView{.buffer = &result, .writable = true}}});
    list.dispatch(1 << 14, 1, 1);
    const FenceValue end = list.submit();
    // The work all but certainly outlasts this line; if it does not, the reset is rightly allowed.
    EXPECT_TRUE(breaks_rule("only after its fence", [&] { list.reset(); }) || device.has_reached(end));
    device.wait(end, timeout);
}

TEST_F(Fences, AStablePowerStateNeverCostsTheDevice) {
    try {
        platform::set_stable_power_state(device.native());
    } catch (const DeviceError& error) {
        EXPECT_TRUE(contains(error.what(), "Developer Mode"));
    }
    EXPECT_TRUE(device.has_reached(run()));
}

} // namespace
} // namespace frameproof::gpu
