#include "renderer/core/text.h"

#include "renderer/core/error.h"
#include "renderer/core/utf8.h"

#include <gtest/gtest.h>

#include <array>

namespace frameproof {
namespace {

TEST(Text, SplitsTrimsAndJoins) {
    EXPECT_EQ(split("a,,b,", ','), (std::vector<std::string_view>{"a", "", "b", ""}));
    EXPECT_EQ(trim(" \ta b\r\n"), "a b");
    EXPECT_EQ(trim("  "), "");
    EXPECT_EQ(join(std::vector<std::string>{"", "b", "c"}, ", "), ", b, c");
    EXPECT_EQ(replace_all("a'b''", "'", "''"), "a''b''''");
    EXPECT_EQ(to_lower("ÉCLAIR.GLB"), "Éclair.glb");
    EXPECT_EQ(without_byte_order_mark("\xEF\xBB\xBF{}"), "{}");
}

TEST(Text, ALongListIsCutAndCounted) {
    const std::vector<std::string> names{"a", "b", "c"};
    EXPECT_EQ(first_few(names, 3), "a, b, c");
    EXPECT_EQ(first_few(names, 1), "a and 2 more");
}

TEST(Text, OnlyAWholeEscapeIsDecoded) {
    EXPECT_EQ(percent_decoded("a%20b%c3%A9%2541"), "a b\xC3\xA9%41");
    EXPECT_EQ(percent_decoded("100% %-1 %4"), "100% %-1 %4");
}

TEST(Text, EachEncodingGivesTheSameUtf8) {
    using namespace std::string_literals;
    for (const std::string& bytes : {"a\xC3\xA9\xF0\x9F\x98\x80"s, "\xEF\xBB\xBF\x61\xC3\xA9\xF0\x9F\x98\x80\0"s,
                                     "\xFF\xFE\x61\0\xE9\0\x3D\xD8\0\xDE"s, "\xFE\xFF\0\x61\0\xE9\xD8\x3D\xDE\0"s})
        EXPECT_EQ(decode_text(bytes, "a.txt"), "a\xC3\xA9\xF0\x9F\x98\x80");
    EXPECT_EQ(decode_text("caf\xE9", "a.txt"), "caf\xE9");
    EXPECT_EQ(to_valid_utf8("caf\xE9 \xC3\xA9 \xE9"), "caf\xEF\xBF\xBD \xC3\xA9 \xEF\xBF\xBD");
    // No byte-order mark; UTF-32; an odd length; half of a pair.
    for (const std::string& bytes : {"a\0b\0"s, "\xFF\xFE\0\0\x61\0\0\0"s, "\xFF\xFE\x61"s, "\xFF\xFE\x3D\xD8"s})
        EXPECT_THROW(decode_text(bytes, "a.txt"), InputError);
}

TEST(Text, ANumberIsWholeAndFinite) {
    EXPECT_EQ(parse_number(" +1.5e2 "), 150);
    EXPECT_EQ(parse_number("-.25"), -0.25);
    for (const char* text : {"", "+", "+-1", "1,5", "1.5x", "0x10", "nan", "inf", "1e999"})
        EXPECT_EQ(parse_number(text), std::nullopt) << text;
}

TEST(Text, SuggestsANearNameOrListsThemAll) {
    const std::vector<std::string_view> known{"tonemap", "turntable", "fov"};
    EXPECT_EQ(suggest("ToneMpa", known), "; did you mean 'tonemap'?");
    EXPECT_EQ(suggest("xyz", known), "; expected one of: tonemap, turntable, fov");
    EXPECT_EQ(suggest("xyz", {}), "");
}

TEST(Text, ASwapIsOneEditAndLetterCaseIsNone) {
    const std::array<std::string_view, 2> known{"gScale", "size"};
    for (const char* near : {"gScael", "GSCALE", "gScal", "gScales", "gScole"})
        EXPECT_EQ(nearest_name(near, known, 1), "gScale");
    EXPECT_EQ(nearest_name("time", known, 1), std::nullopt);
    EXPECT_EQ(nearest_name("time", known, 2), "size");
}

TEST(Text, EscapedTextIsInert) {
    EXPECT_EQ(escape_markup("<a b=\"'\">&茶\x01"), "&#60;a b=&#34;&#39;&#34;&#62;&#38;茶\xEF\xBF\xBD");
    EXPECT_EQ(escape_markdown("a|b\n[c](d)*"), "a\\|b \\[c\\](d)\\*");
}

TEST(Text, EscapedTextIsUtf8ThatXmlAllows) {
    // Latin-1, an overlong slash, a character cut short, and U+FFFF.
    EXPECT_EQ(escape_markup("caf\xE9 \xC0\xAF \xE8\x8C \xEF\xBF\xBF"), "caf\uFFFD \uFFFD \uFFFD \uFFFD");
    EXPECT_EQ(escape_markdown("caf\xE9"), "caf\uFFFD");
}

} // namespace
} // namespace frameproof
