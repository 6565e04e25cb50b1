#include "renderer/compiler/loop_bounds.h"
#include "renderer/compiler/shader_library.h"
#include "renderer/testing/dxil.h"
#include "renderer/testing/rendering.h"

#include <cstring>

namespace frameproof::gpu {
namespace {

std::string counting_shader(std::string_view loops) {
    return "RWStructuredBuffer<uint> o; uint side = 300;\n[numthreads(1, 1, 1)] void main() { uint sum = 0; " +
           std::string(loops) + " sum += 1 + o[1]; o[0] = sum; }";
}

constexpr std::string_view nested_loops =
    "[loop] for (uint y = 0; y < side; ++y) [loop] for (uint x = 0; x < side; ++x)";

/// The parameter says whether FXC compiles.
class LoopBounds : public testing::TestWithParam<bool> {
protected:
    void SetUp() override {
        if (!GetParam()) return;
        SKIP_WITHOUT_FXC();
        fxc_.emplace();
    }
    SharedShader compiled(std::string_view loops) {
        return library_.user({.file = "test.hlsl", .code = counting_shader(loops)}, std::nullopt, {});
    }

private:
    std::optional<UsingFxc> fxc_;
    DiskCache no_cache_{std::nullopt};
    ShaderLibrary library_{no_cache_};
};
INSTANTIATE_TEST_SUITE_P(Dxbc, LoopBounds, testing::Bool());

TEST_P(LoopBounds, CountsTheTurnsOfConstantLoops) {
    const auto takes = [&](std::string_view loops, uint32_t turns) {
        const SharedShader shader = compiled(loops);
        return loops_end_within(*shader, turns) && (turns == 0 || !loops_end_within(*shader, turns - 1));
    };
    // The turn that leaves a loop counts too, and so does a loop that is passed over.
    EXPECT_TRUE(takes("", 0));
    EXPECT_TRUE(takes("[loop] for (int i = -5; i <= 5; ++i)", 12));
    EXPECT_TRUE(takes("[loop] for (uint i = 64; i > 0; i >>= 1)", 8));
    EXPECT_TRUE(takes("[loop] for (float x = 0; x < 1; x += 0.25)", 5));
    EXPECT_TRUE(takes("[loop] for (int y = 0; y < 10; ++y) [loop] for (int x = 0; x < y; ++x)", 11 + 55 + 1));
    EXPECT_TRUE(takes("[loop] for (int i = 0; i < 9 && sum < side; ++i) if (o[2]) continue; else", 10));
}

TEST_P(LoopBounds, ProvesNothingOfOthers) {
    for (const std::string_view loops :
         {nested_loops, {"[loop] while (o[2] > sum)"}, {"[loop] for (int i = 0; i < 9; ++i) if (o[2]) --i; else"}})
        EXPECT_FALSE(loops_end_within(*compiled(loops), 1000)) << loops;
}

TEST(DxilLoops, AreFound) {
    SKIP_WITHOUT_DXIL();
    const auto ends = [](std::string_view loops) {
        return loops_end_within(Shader::reflect(dxil_of(counting_shader(loops)), "test.hlsl"), 65'000);
    };
    EXPECT_TRUE(ends("[branch] if (o[2]) switch (side) { case 1: o[3] = 1; break; case 7: o[4] = 1; } else"));
    EXPECT_FALSE(ends(nested_loops));
}

class SoftwareDevice : public testing::Test {
protected:
    os::ProcessResult run(const Path& shader, std::vector<std::pair<std::string, std::string>> environment = {}) {
        const Path scene =
            folder.write("scene.json", R"({"version": 1, "components": {"o": {"type": "buffer", "bytes": 16}},
            "scene": [{"type": "compute_pass", "groups": [1, 1, 1], "resources": {"u0": "o"}, "shader": ")" +
                                           to_utf8(shader.filename()) + "\"}]}");
        return run_frameproof({"render", to_utf8(scene), "--adapter", test_device_settings().adapter, "--size", "1x1",
                               "-o", folder.argument("out.png"), "--save", "o=" + folder.argument("o.npy")},
                              std::move(environment));
    }
    [[nodiscard]] uint32_t first_word() const {
        const std::string bytes = read_file(folder / "o.npy");
        uint32_t word = 0;
        std::memcpy(&word, &bytes[bytes.size() - 16], sizeof word);
        return word;
    }

    TempFolder folder;
    const Path long_loops = folder.write("long.hlsl", counting_shader(nested_loops));
    const Path waves = folder.write("waves.dxil", read_file(source_path("renderer/gpu/device_probe.dxil")));
};

TEST_F(SoftwareDevice, CountsRightly) {
    ASSERT_EQ(run(long_loops).errors, "");
    EXPECT_EQ(first_word(), 90'000U);
    SKIP_WITHOUT_SHADER_MODEL_6();
    ASSERT_EQ(run(waves).errors, "");
    EXPECT_EQ(first_word(), 1U);
}

TEST_F(SoftwareDevice, AnOldOneRunsOnlyWhatItGetsRight) {
    const std::pair<std::string, std::string> systems{"VK_DRIVER_FILES", "/usr/share/vulkan/icd.d/lvp_icd.x86_64.json"};
    if (test_device_settings().adapter != "warp" ||
        !contains(run_frameproof({"adapters"}, {systems}).output, "Mesa 22."))
        GTEST_SKIP() << "it needs Debian 12's own lavapipe";
    for (const auto& [shader, cause] : {std::pair{long_loops, "cuts such loops short"}, {waves, "wave operations"}}) {
        const os::ProcessResult refused = run(shader, {systems});
        EXPECT_EQ(refused.exit_code, 2);
        EXPECT_TRUE(contains(refused.errors, cause));
    }
    const Path bounded = folder.write("bounded.hlsl", counting_shader("[loop] for (int i = 0; i < 60000; ++i)"));
    ASSERT_EQ(run(bounded, {systems}).errors, "");
    EXPECT_EQ(first_word(), 60'000U);
}

} // namespace
} // namespace frameproof::gpu
