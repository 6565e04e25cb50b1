#include "renderer/core/quantity.h"

#include <gtest/gtest.h>

namespace frameproof {
namespace {

TEST(Quantity, TakesTheSuffixesOfItsUnit) {
    EXPECT_EQ(parse_quantity("50k", unit_of("triangles")), 50'000);
    EXPECT_EQ(parse_quantity("4.1M", unit_of("texture_pixels")), 4'100'000);
    EXPECT_EQ(parse_quantity("1e3", Unit::count), 1000);
    EXPECT_EQ(parse_quantity("5 MB", unit_of("file_bytes")), 5'000'000);
    EXPECT_EQ(parse_quantity("2KiB", Unit::bytes), 2048);
    EXPECT_EQ(parse_quantity("4ms", unit_of("frame_ms")), 4);
    EXPECT_EQ(parse_quantity("250us", unit_of("pass_ms/a_bytes")), 0.25);
    EXPECT_EQ(parse_quantity("1.5s", Unit::milliseconds), 1500);
}

TEST(Quantity, RefusesWhatIsOfAnotherUnitOrNoNumber) {
    for (const char* text : {"5MB", "4ms", "", "k", "-1k", "1,5k", "50,000", "1kk", "inf", "nan"})
        EXPECT_EQ(parse_quantity(text, Unit::count), std::nullopt) << text;
    EXPECT_EQ(parse_quantity("4ms", Unit::bytes), std::nullopt);
    EXPECT_EQ(parse_quantity("4m", Unit::milliseconds), std::nullopt);
}

} // namespace
} // namespace frameproof
