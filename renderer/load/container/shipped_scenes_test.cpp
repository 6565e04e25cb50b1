#include "renderer/load/container/test_scenes.h"

namespace frameproof {
namespace {

TEST(ShippedScenes, AllLoadWithoutAWarning) {
    const CapturedWarnings warnings;
    int loaded = 0;
    for (const auto& entry : std::filesystem::directory_iterator(source_path("golden/scenes"))) {
        const std::string extension = lower_extension(entry.path());
        if (extension != ".json" && extension != ".xml" && extension != ".glb") continue;
        EXPECT_NO_THROW(load_input(entry.path())) << entry.path();
        ++loaded;
    }
    EXPECT_GE(loaded, 10);
    EXPECT_EQ(warnings.text, "");
}

} // namespace
} // namespace frameproof
