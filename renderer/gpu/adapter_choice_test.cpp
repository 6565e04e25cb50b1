#include "renderer/gpu/device.h"

#include <gtest/gtest.h>

namespace frameproof::gpu {
namespace {

const std::vector<AdapterInfo> workstation{{.name = "NVIDIA GeForce RTX 4090"},
                                           {.name = "Intel UHD Graphics 770"},
                                           {.name = "llvmpipe", .kind = AdapterInfo::Kind::software}};

TEST(AdapterChoice, WordsChooseByKind) {
    EXPECT_EQ(choose_adapter(workstation, "auto"), 0U);
    EXPECT_EQ(choose_adapter(workstation, "hardware"), 0U);
    EXPECT_EQ(choose_adapter(workstation, "WARP"), 2U);
}

TEST(AdapterChoice, OnlyAutoFallsBack) {
    const auto no_gpu = std::span(workstation).last(1);
    EXPECT_EQ(choose_adapter(no_gpu, "auto"), 0U);
    EXPECT_EQ(choose_adapter(no_gpu, "hardware"), std::nullopt);
    EXPECT_EQ(choose_adapter(std::span(workstation).first(2), "warp"), std::nullopt);
    EXPECT_EQ(choose_adapter({}, "auto"), std::nullopt);
}

TEST(AdapterChoice, ShortNumbersAreIndicesAndLongOnesAreNames) {
    EXPECT_EQ(choose_adapter(workstation, "1"), 1U);
    EXPECT_EQ(choose_adapter(workstation, "7"), std::nullopt);
    EXPECT_EQ(choose_adapter(workstation, "770"), 1U);
    EXPECT_EQ(choose_adapter(workstation, "4090"), 0U);
}

TEST(AdapterChoice, PartOfANameMatchesInAnyCase) {
    EXPECT_EQ(choose_adapter(workstation, "intel uhd"), 1U);
    EXPECT_EQ(choose_adapter(workstation, "Radeon"), std::nullopt);
    EXPECT_EQ(choose_adapter(workstation, ""), std::nullopt);
}

} // namespace
} // namespace frameproof::gpu
