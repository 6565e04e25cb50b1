#include "renderer/d3d/linux/vulkan_loader.h"

#include "renderer/os/process.h"
#include "renderer/os/system.h"

#include <gtest/gtest.h>

namespace frameproof::d3d {
namespace {

// Another thread may start a user's command or a worker just then.
TEST(PrivateLavapipe, IsNotPassedToAProgramThatStartsMeanwhile) {
    const std::string before = os::run_process({"env"}).output;
    std::string during;
    bool is_named = false;
    with_private_lavapipe(/*alone=*/false, [&] {
        is_named = os::environment_variable("VK_ADD_DRIVER_FILES").has_value();
        during = os::run_process({"env"}).output;
    });
    if (!is_named) GTEST_SKIP() << "the private lavapipe is not in use";
    EXPECT_TRUE(during == before); // not printed, since an environment may hold secrets
}

} // namespace
} // namespace frameproof::d3d
