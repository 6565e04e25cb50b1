#include "golden/report/report.h"

#include "golden/report/page_pictures.h"
#include "renderer/core/xml.h"
#include "renderer/image/png.h"
#include "renderer/scene/math.h"
#include "renderer/testing/testing.h"

#include <bit>

namespace frameproof {
namespace {

constexpr std::string_view awkward = R"(</script><!-- "a" & 'b' | [c](d) `e` ]]>)";

RunResults shard_of(int index, int count, std::string selection = "same") {
    return {.folder = "results", .suite = "suite.json", .shard = {index, count}, .selection = std::move(selection)};
}

Report awkward_report() {
    RunResults run = shard_of(1, 1);
    run.cases = {
        {.name = "fine"},
        {.name = std::string(awkward), .status = Status::failed, .reasons = {"x < y", "z"}, .approvable = true},
        {.name = "broken", .status = Status::error, .reasons = {"line 1\nline 2 \x01"}}};
    return Report({run});
}

TEST(Report, ListsFailuresFirst) {
    const Report report = awkward_report();
    EXPECT_EQ(report.tally(), "1 error, 1 failed, 1 passed");
    EXPECT_EQ(report.entries().front().result->name, "broken");
    EXPECT_EQ(report.entries().back().result->name, "fine");
}

TEST(Report, NoticesMissingShards) {
    using Sentences = std::vector<std::string>;
    EXPECT_EQ(Report({shard_of(2, 2), shard_of(1, 2)}).missing_shards(), Sentences{});
    EXPECT_EQ(Report({shard_of(2, 3)}).missing_shards(), Sentences{"suite.json: shards 1/3, 3/3 are missing"});
    EXPECT_EQ(Report({shard_of(1, 2), shard_of(2, 2), shard_of(1, 2)}).missing_shards(),
              Sentences{"suite.json: shard 2/2 is missing"});
    EXPECT_EQ(Report({shard_of(1, 2), shard_of(2, 2, "other cases")}).missing_shards().size(), 2U);
    EXPECT_TRUE(contains(to_junit(Report({shard_of(1, 2)})),
                         "<error type=\"error\" message=\"suite.json: shard 2/2 is missing"));
    EXPECT_TRUE(contains(to_markdown(Report({shard_of(1, 2)})), "**Incomplete.**"));
}

TEST(Report, SaysWhatWasSkippedOrLoosened) {
    RunResults run = shard_of(1, 1);
    run.cases = {{.name = "a", .status = Status::skipped, .reasons = {"why"}}, {.name = "b", .elsewhere = true}};
    const Report report({run});
    EXPECT_EQ(to_markdown(report), "### suite.json: 1 passed, 1 skipped\n\n"
                                   "1 case used tolerance-elsewhere: its golden is from another adapter or driver.\n");
    EXPECT_TRUE(contains(to_junit(report), R"(tests="2" failures="0" errors="0" skipped="1")"));
    EXPECT_TRUE(contains(to_junit(report), R"(<skipped message="why"/>)"));
}

TEST(Report, NamesStayTextInJunit) {
    std::string xml = to_junit(awkward_report());
    EXPECT_EQ(xml.find('\x01'), std::string::npos);
    const XmlElement suites = parse_xml(xml, "junit.xml");
    const std::vector<XmlElement>& cases = suites.children.at(0).children;
    EXPECT_EQ(cases.at(1).find("name")->value, awkward);
    EXPECT_EQ(cases.at(1).children.at(0).name, "failure");
    EXPECT_EQ(cases.at(1).children.at(0).text, "x < y\nz");
    EXPECT_EQ(cases.at(2).children.at(0).name, "error");
}

TEST(Report, NamesStayTextInMarkdownAndHtml) {
    const std::string markdown = to_markdown(awkward_report());
    EXPECT_TRUE(
        contains(markdown, R"(| \</script\>\<\!-- "a" \& 'b' \| \[c\](d) \`e\` \]\]\> | failed | x \< y; z |)"));
    EXPECT_TRUE(contains(markdown, "\n    frameproof approve results\n"));
    EXPECT_FALSE(contains(to_html(awkward_report(), "results"), "</script><!--"));
}

TEST(Report, JunitAttachesTheHeatMapFirst) {
    RunResults run = shard_of(1, 1);
    run.cases = {
        {.name = "a", .status = Status::failed, .pictures = {Picture::golden, Picture::candidate, Picture::diff}}};
    EXPECT_TRUE(contains(to_junit(Report({run})), "<system-out>[[ATTACHMENT|results/images/a.diff.png]]"));
}

TEST(Report, TellsSuitesApartButNotShards) {
    const auto origins = [](std::vector<RunResults> runs) {
        const Report report(std::move(runs));
        return report.origin_of(report.runs()[0]) + "|" + report.origin_of(report.runs()[1]);
    };
    RunResults other = shard_of(1, 1, "other cases");
    other.folder = "second";
    EXPECT_EQ(origins({shard_of(1, 2), shard_of(2, 2)}), "|");
    EXPECT_EQ(origins({shard_of(1, 1), other}), "suite.json in results|suite.json in second");
    other.suite = "other.json";
    EXPECT_EQ(origins({shard_of(1, 1), other}), "suite.json|other.json");
}

TEST(Report, APageThatWouldBeTooLargeHoldsPreviews) {
    const TempFolder folder;
    SeededRandom random(1);
    Image noise({96, 96});
    for (Rgba8& pixel : noise.pixels) pixel = std::bit_cast<Rgba8>(static_cast<uint32_t>(random.next()));
    const std::string png = encode_png(noise);
    RunResults run{.folder = folder.path()};
    for (char name = 'a'; name < 'u'; ++name) {
        run.cases.push_back({.name = {name}, .status = Status::missing, .pictures = {Picture::candidate}});
        folder.write(to_utf8(picture_path(run.cases.back().name, Picture::candidate, ".png")), png);
    }
    const Report report({run});
    EXPECT_FALSE(contains(to_html(report, folder.path()), R"("preview":)"));
    const PagePictures pictures(report, 400'000);
    EXPECT_LT(pictures.elements.size(), 400'000U);
    const auto description = [&](size_t index) {
        return to_json_text(pictures.describe(report.runs()[0].cases[index]), false);
    };
    EXPECT_TRUE(contains(description(0), R"({"file":"images/a.candidate.png","element":"picture-0"})"));
    EXPECT_TRUE(
        contains(description(19), R"({"file":"images/t.candidate.png","preview":"picture-19","size":[96,96]})"));
}

TEST(Report, MarkdownFitsInAComment) {
    RunResults run = shard_of(1, 1);
    run.cases.assign(2000, {.name = "a", .status = Status::failed, .reasons = {std::string(5000, '*')}});
    const std::string markdown = to_markdown(Report({run}));
    EXPECT_LT(markdown.size(), 65'536U);
    EXPECT_TRUE(contains(markdown, "more are in the HTML report"));
}

} // namespace
} // namespace frameproof
