#include "renderer/core/document.h"

#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

Document parsed(std::string_view text) {
    return {"a.json", parse_json(text, "a.json")};
}

TEST(Document, AFailureNamesTheLineTheColumnAndTheRoute) {
    const Document document = parsed("{\n  // a comment\n  \"a\": [1,\n    {\"b\": 2.5\n}]}");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.json:4:11: a[1].b: expected a whole number, found 2.5"},
                           [&] { (void)document.root().at("a").items()[1].at("b").integer(0, 9); }));
}

TEST(Document, AnUnknownKeyGetsASuggestion) {
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"unknown key 'raduis'", "did you mean 'radius'?"}, [] {
        parsed(R"({"raduis": 1})").root().allow_only({"height", "radius"});
    }));
}

TEST(Document, ARepeatedKeyIsRefused) {
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"given twice"},
                           [] { parsed(R"({"a": 1, "a": 2})").root().allow_only({"a"}); }));
}

TEST(Document, ANewerVersionIsRefused) {
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"version 2 is newer"}, [] { parsed("2").root().format_version(1); }));
}

TEST(Json, AByteOrderMarkAndCrlfChangeNothing) {
    EXPECT_EQ(to_json_text(parse_json("\xEF\xBB\xBF{\r\n\"a\": [1, 0.5, null]\r\n}", ""), false),
              R"({"a":[1,0.5,null]})");
}

TEST(Json, BrokenTextIsRefusedWithItsPlace) {
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.json:2:", "invalid JSON"}, [] { parsed("{\n\"a\": }"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"overflow"}, [] { parsed("[1e999]"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"nested more than"}, [] { parsed(std::string(100'000, '[')); }));
}

} // namespace
} // namespace frameproof
