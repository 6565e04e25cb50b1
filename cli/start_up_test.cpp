// What the program does to start sooner must not show in its results.
#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

TEST(StartUp, EmptyCachesGiveThePictureOfFullOnes) {
    const TempFolder folder;
    const std::string scene = to_utf8(folder.write("scene.json", R"({"version": 1, "scene": [
        {"type": "sphere", "material": {"type": "pbr"}, "position": [-2, 0, 0]},
        {"type": "sphere", "material": {"type": "unlit"}},
        {"type": "sphere", "material": {"type": "blinn_phong"}, "position": [2, 0, 0]}]})"));
    const auto render = [&] {
        return run_frameproof(
            {"render", scene, "--warp", "--size=128x64", "-o", "-"},
            {{"FRAMEPROOF_CACHE", folder.argument("ours")}, {"MESA_SHADER_CACHE_DIR", folder.argument("mesa")}});
    };
    const auto cold = render();
    const auto warm = render();
    ASSERT_EQ(cold.exit_code, 0) << cold.errors;
    EXPECT_TRUE(cold.output == warm.output);
}

} // namespace
} // namespace frameproof
