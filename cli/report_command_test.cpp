#include "renderer/core/format.h"
#include "renderer/image/png.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

/// The results of a case that has no golden, and the verdicts on a capture that got slower and on one that did not.
class ReportCommand : public testing::Test {
protected:
    ReportCommand() {
        write_png(here / "sky.png", Image({2, 2}, {9, 9, 9, 255}));
        here.write("suite.json", R"({"version": 1, "cases": [{"image": "sky.png"}]})");
        run({"test", "suite.json", "--results", "results"});
        for (const auto& [side, blur] : {std::pair{"before", 4.0}, {"same", 4.001}, {"slower", 6.0}})
            for (int index = 0; index < 4; ++index)
                here.write(format_text("{}/{}.csv", side, index),
                           format_text("frame_ms,pass_ms/sky,pass_ms/blur\n{0},2,{1}\n{0},2,{1}\n{0},2,{1}\n",
                                       blur + 2 + index / 1000.0, blur));
        for (const std::string side : {"same", "slower"})
            here.write(side + ".json", run({"bench-compare", "before", side, "--json"}).output);
    }
    os::ProcessResult run(const std::vector<std::string>& words) const { return run_frameproof_in(here.path(), words); }
    [[nodiscard]] os::ProcessResult report(std::vector<std::string> words) const {
        words.insert(words.begin(), {"report", "-o", "a.html", "--summary", "a.md", "--junit", "a.xml"});
        return run(words);
    }
    [[nodiscard]] testing::AssertionResult is_refused(std::vector<std::string> words, std::string_view part) const {
        const os::ProcessResult result = report(std::move(words));
        if (result.exit_code == 2) return contains(result.errors, part);
        return testing::AssertionFailure() << "exit code " << result.exit_code << ": " << result.errors;
    }

    TempFolder here;
};

TEST_F(ReportCommand, GivesBothVerdictsAndExitsWithZero) {
    const auto both = report({"slower.json", "results"});
    EXPECT_EQ(both.exit_code, 0);
    EXPECT_EQ(both.output, "Tests failed (1 missing); benchmarks failed (1 slower)\n");
    const std::string summary = read_file(here / "a.md");
    EXPECT_TRUE(summary.starts_with("### " + both.output));
    EXPECT_TRUE(contains(summary, "| sky | missing |"));
    EXPECT_TRUE(contains(summary, "pass 'blur': 4.00 ms to 6.00 ms (+50.0%)"));
    EXPECT_TRUE(contains(read_file(here / "a.xml"), R"(<testsuite name="benchmarks" tests="1" failures="1")"));
    EXPECT_EQ(report({"same.json"}).output, "Benchmarks passed (1 unchanged)\n");

    // The next run knows such a summary for one of ours.
    EXPECT_EQ(run({"report", "results", "same.json", "-o", "a.html", "--summary", "results/summary.md"}).exit_code, 0);
    EXPECT_EQ(run({"test", "suite.json", "--results", "results"}).exit_code, 1);
}

TEST_F(ReportCommand, RefusesWhatIsAbsentOrRepeated) {
    here.write("empty.json", "");
    here.write("copy.json", read_file(here / "same.json"));
    std::filesystem::copy(here / "results", here / "copy", std::filesystem::copy_options::recursive);
    EXPECT_TRUE(is_refused({"results", "empty.json"}, "empty.json is empty; --allow-missing"));
    EXPECT_TRUE(is_refused({"gone", "--allow-missing"}, "nothing to report: gone is missing"));
    EXPECT_TRUE(is_refused({"same.json", "copy.json"}, "are the same as same.json"));
    EXPECT_TRUE(is_refused({"results", "copy"}, "are the same as results"));
    EXPECT_TRUE(is_refused({"suite.json"}, "neither a results.json nor"));
    EXPECT_FALSE(exists(here / "a.md"));

    EXPECT_EQ(report({"same.json", "gone", "--allow-missing"}).output,
              "Benchmarks passed (1 unchanged); the report is incomplete\n");
    EXPECT_TRUE(contains(read_file(here / "a.md"), "**Incomplete.** gone is missing."));
}

} // namespace
} // namespace frameproof
