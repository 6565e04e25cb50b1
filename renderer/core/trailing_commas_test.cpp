#include "renderer/core/trailing_commas.h"

#include <gtest/gtest.h>

namespace frameproof {
namespace {

TEST(TrailingCommas, GoAndLeaveAllElseInItsPlace) {
    EXPECT_EQ(without_trailing_commas("{\"a\":[1,2,], /* ,] \" */ \"b\\\",]\":{}, // ,}\n}"),
              "{\"a\":[1,2 ], /* ,] \" */ \"b\\\",]\":{}  // ,}\n}");
    for (const char* broken : {"[,]", "[1,,]", "{\"a\":,}", "[1,", "\"\\", "/*"})
        EXPECT_EQ(without_trailing_commas(broken), broken);
}

} // namespace
} // namespace frameproof
