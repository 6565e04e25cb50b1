// What the program does to start sooner must not show in its results.
#include "renderer/load/features.h"
#include "renderer/os/system.h"
#include "renderer/testing/testing.h"

#include <algorithm>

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

TEST(StartUp, OpenExrIsLoadedOnlyForAFileThatNeedsIt) {
    const std::vector<Feature> features = optional_features();
    if (os::system_name() != "linux" || !std::ranges::find(features, "openexr", &Feature::name)->built)
        GTEST_SKIP() << "this build has no module for OpenEXR";
    for (const std::string name : {"zip.exr", "openexr_tiled_piz.exr"}) {
        const std::string file = to_utf8(source_path("renderer/load/fuzz/samples/numbers/" + name));
        const auto result = run_frameproof({"compare", file, file}, {{"LD_DEBUG", "files"}});
        EXPECT_EQ(result.exit_code, 0) << result.output;
        EXPECT_EQ(bool{contains(result.errors, "libOpenEXR")}, name != "zip.exr");
    }
}

} // namespace
} // namespace frameproof
