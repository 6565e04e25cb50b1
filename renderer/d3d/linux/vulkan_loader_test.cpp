#include "renderer/d3d/linux/vulkan_loader.h"

#include "renderer/core/log.h"
#include "renderer/os/process.h"
#include "renderer/os/system.h"

#include <gtest/gtest.h>

#include <thread>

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

TEST(ValidationListener, AMessageOnADriversThreadIsJudgedByTheJobThatAsksForIt) {
    const PFN_vkGetInstanceProcAddr find = vulkan_entry_point(/*validation=*/false);
    const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .enabledExtensionCount = 1,
                                    .ppEnabledExtensionNames = &extension};
    VkInstance instance = VK_NULL_HANDLE;
    with_private_lavapipe(/*alone=*/true, [&] {
        reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"))(&info, nullptr, &instance);
    });
    ASSERT_NE(instance, VK_NULL_HANDLE);
    const auto complain = [&] {
        const VkDebugUtilsMessengerCallbackDataEXT data{
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT, .pMessage = "wrong"};
        reinterpret_cast<PFN_vkSubmitDebugUtilsMessageEXT>(find(instance, "vkSubmitDebugUtilsMessageEXT"))(
            instance, VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT, VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
            &data);
    };
    for (const bool allowed : {true, false}) {
        ValidationListener listener(instance);
        const DiagnosticLog log(allowed ? Policy().allow(DiagnosticKind::validation) : Policy(),
                                DiagnosticLog::Mode::silent);
        std::thread(complain).join();
        EXPECT_EQ(listener.report(), 1U);
        EXPECT_EQ(log.entries().size(), 1U);
        EXPECT_EQ(log.has_failure(), !allowed);
    }
    reinterpret_cast<PFN_vkDestroyInstance>(find(instance, "vkDestroyInstance"))(instance, nullptr);
}

} // namespace
} // namespace frameproof::d3d
