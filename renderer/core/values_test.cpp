#include "renderer/core/values.h"

#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

TEST(Values, ARangeIncludesItsEnds) {
    EXPECT_EQ(number_in("0.5", 0.5, 2), 0.5);
    EXPECT_EQ(whole_number_in("1e1", 1, 10), 10);
    for (const char* text : {"0", "11", "1.5", "x", ""}) EXPECT_EQ(parse_whole_number(text, 1, 10), std::nullopt);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"--fov: expected a number from 1 to 2, found '3'"},
                           [] { blame("--fov", [] { number_in("3", 1, 2); }); }));
}

TEST(Values, AFieldReadsAsItWouldBeTyped) {
    const Document document{"a.json", parse_json(R"([1.5, true, "b"])", "a.json")};
    EXPECT_EQ(typed_text(document.root(), "x"), "1.5xtruexb");
}

} // namespace
} // namespace frameproof
