#include "golden/report/report.h"

#include "golden/report/page_pictures.h"
#include "golden/report/steps_page.h"
#include "renderer/core/format.h"
#include "renderer/core/xml.h"
#include "renderer/image/number_array.h"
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
    RunResults elsewhere = shard_of(1, 2);
    EXPECT_EQ(Report({shard_of(1, 2), shard_of(2, 2), elsewhere}).missing_shards(), Sentences{}) << "it ran again";
    elsewhere.cases = {{.name = "a", .adapter = AdapterRecord(AdapterInfo{"another"})}};
    EXPECT_EQ(Report({shard_of(1, 2), shard_of(2, 2), elsewhere}).missing_shards(),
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
        contains(markdown, R"(| \</script\>\<\!-- "a" \& 'b' \| \[c\](d) \`e\` \]\]\> | failed | x \< y<br>z |)"));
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
    std::vector<std::vector<PagePicture>> groups;
    for (char name = 'a'; name < 'u'; ++name) {
        run.cases.push_back({.name = {name}, .status = Status::missing, .pictures = {Picture::candidate}});
        groups.push_back({{folder.path(), picture_path(run.cases.back().name, Picture::candidate, ".png")}});
        folder.write(to_utf8(groups.back().front().file), png);
    }
    groups.push_back({{folder.path(), groups.front().front().file, Picture::ids}});
    const Report report({run});
    EXPECT_FALSE(contains(to_html(report, folder.path()), R"("preview":)"));
    const PagePictures pictures(groups, 400'000);
    EXPECT_LT(pictures.elements.size(), 400'000U);
    const auto description = [&](size_t index) { return to_json_text(pictures.descriptions.at(index), false); };
    EXPECT_TRUE(contains(description(20), R"({"ids":{"file":"images/a.candidate.png"}})"));
    EXPECT_TRUE(contains(description(0), R"({"file":"images/a.candidate.png","element":"picture-0"})"));
    EXPECT_TRUE(
        contains(description(19), R"({"file":"images/t.candidate.png","preview":"picture-19","size":[96,96]})"));
}

TEST(Report, APreviewOfFloatsKeepsTheirRange) {
    const TempFolder folder;
    folder.write("a.npy", encode_numbers(float_pixels({200, 200}, std::vector(40'000, 50.0F)), ".npy"));
    const PagePictures pictures({{{folder.path(), "a.npy"}}}, 20'000);
    EXPECT_LT(pictures.elements.size(), 20'000U);
    EXPECT_TRUE(contains(pictures.elements, "AABIQgAASEIAAEhC")); // three floats of 50, in base 64
}

TEST(Report, AFlakyCaseAndAKnownFailurePassAndAreListed) {
    RunResults run = shard_of(1, 1);
    run.cases = {{.name = "a", .status = Status::flaky, .reasons = {"9 pixels"}, .tries = 3},
                 {.name = "b", .status = Status::known, .reasons = {"4 pixels"}, .known_failure = "driver <bug>"}};
    const Report report({run});
    EXPECT_EQ(to_markdown(report), "### suite.json: 1 flaky, 1 known-failure\n\n"
                                   "| Case | Status | Why |\n| --- | --- | --- |\n"
                                   "| a | flaky | it passed only on try 3<br>9 pixels |\n"
                                   "| b | known-failure | known failure: driver \\<bug\\><br>4 pixels |\n");
    std::string xml = to_junit(report);
    EXPECT_TRUE(contains(xml, R"(tests="2" failures="0" errors="0" skipped="1")"));
    const std::vector<XmlElement> cases = parse_xml(xml, "junit.xml").children.at(0).children;
    EXPECT_EQ(cases.at(0).children.at(0).name, "flakyFailure");
    EXPECT_EQ(cases.at(0).children.at(0).children.at(0).text, "it passed only on try 3\n9 pixels");
    EXPECT_EQ(cases.at(1).children.at(0).name, "skipped");
    EXPECT_EQ(cases.at(1).children.at(0).find("message")->value, "known failure: driver <bug>");
}

TEST(Report, GivesTheLineOfAReasonAndThePassThatDiffers) {
    RunResults run = shard_of(1, 1);
    run.cases = {{.name = "a", .status = Status::failed, .reasons = {"C:/a.hlsl:12: EXPECT(x)\n  i = 4"}},
                 {.name = "b", .status = Status::failed, .reasons = {"ratio 1:2: " + std::string(5000, 'x')}}};
    run.cases.push_back(run.cases[0]);
    run.cases[1].explanation.first_difference = {"blur", "bloom"};
    const std::string markdown = to_markdown(Report({run}));
    EXPECT_TRUE(contains(markdown, "| a | failed | C:/a.hlsl:12: EXPECT(x)<br>&emsp;i = 4 |"));
    EXPECT_TRUE(contains(markdown, "| a | failed | the same |"));
    EXPECT_TRUE(contains(markdown, "xxx...<br>" + run.cases[1].explanation.sentences().at(0)));
    std::string xml = to_junit(Report({run}));
    const std::vector<XmlElement> cases = parse_xml(xml, "junit.xml").children.at(0).children;
    EXPECT_EQ(cases.at(0).find("file")->value + '|' + cases.at(0).find("line")->value, "C:/a.hlsl|12");
    EXPECT_EQ(cases.at(0).children.at(0).find("message")->value, "C:/a.hlsl:12: EXPECT(x)");
    EXPECT_FALSE(cases.at(1).find("file"));
    EXPECT_TRUE(contains(cases.at(1).children.at(0).text, "'blur'"));
}

TEST(Report, NoticesAShardThatRanTwiceOnOneDevice) {
    RunResults again = shard_of(1, 1);
    again.folder = "again";
    EXPECT_TRUE(contains(to_markdown(Report({shard_of(1, 1), again})),
                         "**Repeated.** suite.json: shard 1/1 is in both results and again."));
    again.cases.emplace_back().adapter.emplace().name = "another";
    EXPECT_TRUE(Report({shard_of(1, 1), again}).repeats().empty());
}

/// So many failed cases, in shards of ten, and so many slower benchmarks, all with long reasons.
Report large_report(int cases, int benchmarks) {
    const std::string reason(5000, '*');
    std::vector<RunResults> runs;
    for (int i = 0; i < cases; ++i) {
        if (i % 10 == 0) runs.push_back(shard_of(i / 10 + 1, cases / 10));
        runs.back().cases.push_back({.name = format_text("case{}.", i),
                                     .status = Status::failed,
                                     .exit_code = ExitCode::check_failed,
                                     .reasons = {reason},
                                     .approvable = true});
    }
    bench::Outcome outcome{.baseline = bench::Result(), .comparison = bench::Comparison()};
    for (int i = 0; i < benchmarks; ++i) {
        const std::string name = format_text("bench{}.", i);
        outcome.comparison->changes.push_back({.name = name,
                                               .verdict = bench::Verdict::regression,
                                               .metrics = {{{"frame", 1, 2}, bench::Verdict::regression}},
                                               .culprit = bench::ValueChange{format_text("pass{}", i), 1, 2}});
        outcome.findings.push_back(Policy().judge(DiagnosticKind::mismatch, name, reason.substr(0, 200)));
    }
    return Report(std::move(runs), bench::Overview({outcome}));
}

TEST(Report, MarkdownNamesEveryFailureBeforeItGivesReasons) {
    const std::string markdown = to_markdown(large_report(2000, 500));
    EXPECT_LT(markdown.size(), 65'536U);
    EXPECT_TRUE(markdown.starts_with("### Tests failed (2000 failed); benchmarks failed (500 slower)\n"));
    for (int i = 0; i < 2000; ++i) ASSERT_NE(markdown.find(format_text("case{}.", i)), std::string::npos) << i;
    for (int i = 0; i < 500; ++i)
        ASSERT_LT(markdown.find(format_text("'pass{}'", i)) - markdown.find(format_text("bench{}.", i)), 600U) << i;
}

TEST(Report, MarkdownFitsInACommentWhateverFailed) {
    for (const auto& [cases, benchmarks] : {std::pair{8000, 3000}, {8000, 1}, {0, 3000}}) {
        const std::string markdown = to_markdown(large_report(cases, benchmarks));
        EXPECT_LT(markdown.size(), 65'536U);
        EXPECT_GT(markdown.size(), 60'000U);
        EXPECT_TRUE(contains(markdown, "more are in the HTML report"));
        EXPECT_TRUE(contains(markdown, "| bench0. | slower |"));
    }
}

TEST(StepsPage, ListsWhatAPassChangedInABuffer) {
    const TempFolder folder;
    std::string bytes(300, '\1');
    folder.write("a.npy", encode_numbers(make_buffer({{"", NumberType::uint8}}, bytes), ".npy", 8));
    bytes[250] = 7;
    folder.write("b.npy", encode_numbers(make_buffer({{"", NumberType::uint8}}, bytes), ".npy", 8));
    const std::array<PageStep, 2> steps{
        {{"fill", "sums", 0, "", "a.npy", true}, {std::string(awkward), "sums", 0, "", "b.npy", true, 0}}};
    const std::string page = steps_page("frame", folder.path(), steps);
    EXPECT_TRUE(contains(page, R"([99,"[99]","","1"]]})"));
    EXPECT_TRUE(contains(page, R"("values":[[250,"[250]","1","7"]])"));
    EXPECT_FALSE(contains(page, "</script><!--"));
}

} // namespace
} // namespace frameproof
