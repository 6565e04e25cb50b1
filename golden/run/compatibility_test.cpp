#include "golden/run/approve.h"
#include "golden/run/runner.h"
#include "renderer/core/text.h"
#include "renderer/image/png.h"
#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

/// Files that version 1.0 wrote or read. They are never refreshed.
Path stored_sample(std::string_view name) {
    return source_path("golden/run/samples") / name;
}

TEST(Version1, SuiteKeepsItsMeaning) {
    const Suite suite = load_suite(stored_sample("suite_v1.json"));
    ASSERT_EQ(suite.cases.size(), 4U);
    const Case& same = suite.cases[0];
    EXPECT_FALSE(same.is_rendered);
    EXPECT_EQ(same.tolerance.whole, Tolerance::exact());
    EXPECT_EQ(same.ignore, (std::vector<Region>{{0, 0, 2, 2}}));
    EXPECT_EQ(same.expectations.at(1).color, (Rgba8{0, 50, 100, 255}));
    EXPECT_EQ(suite.cases[1].tolerance.whole,
              Tolerance::parse("cross-device,levels=4,specks=1,pixels=2,drift=2,flip=0.1,ssim=0.9,psnr=30"));
    const Case& side = suite.cases[3];
    EXPECT_EQ(side.name, "later/side-time=0.5");
    EXPECT_EQ(side.tags, std::vector<std::string>{"sample"});
    EXPECT_EQ(side.tolerance_elsewhere->whole, Tolerance::parse("levels=3"));
    EXPECT_EQ(side.frame, 1);
    EXPECT_EQ(side.mask, stored_sample("mask.png"));
    EXPECT_EQ(side.options.settings().orbit->theta, 90);

    const TempFolder folder;
    // That case's image is its own golden, which is all that is wrong with it.
    EXPECT_EQ(run_suite(load_suite(stored_sample("suite_v1.json"), {{"allow", "unchecked"}}),
                        {.results = folder.path(), .selection = {.filters = {"same"}}})
                  .exit_code(),
              ExitCode::ok);
}

TEST(Version1, GoldenKeepsItsRecord) {
    const Golden golden = read_golden(stored_sample("goldens/same.png"));
    EXPECT_EQ(to_image(golden.values.view().value()), Image({8, 8}, {0x00, 0x33, 0x66, 255}));
    ASSERT_TRUE(golden.adapter);
    EXPECT_EQ(golden.adapter->variant(), "llvmpipe");
    EXPECT_EQ(golden.adapter->driver, "llvmpipe Mesa 22.3.6 (LLVM 15.0.6)");
    EXPECT_TRUE(golden.adapter->is_software);
}

TEST(Version1, ResultsKeepEveryKeyAndCanBeApproved) {
    const RunResults run = RunResults::load(stored_sample("results_v1"));
    const std::string_view newer_counts = "    \"flaky\": 0,\n    \"known-failure\": 0,\n";
    EXPECT_EQ(replace_all(to_json_text(run.to_json()), newer_counts, ""),
              read_file(stored_sample("results_v1/results.json")));

    const TempFolder folder;
    const Path suite = folder.write("suite.json", read_file(stored_sample("suite_v1.json")));
    approve_candidates(run, {.cases = {"changed"}, .suite = suite});
    EXPECT_EQ(read_png(folder / "goldens/changed.png"), Image({8, 8}, {0x80, 0x33, 0x66, 255}));
}

TEST(Version1, NewerResultsAreRefused) {
    const TempFolder folder;
    folder.write("results.json", R"({"version": 2})");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"results.json", "version 2 is newer"},
                           [&] { RunResults::load(folder.path()); }));
}

} // namespace
} // namespace frameproof
