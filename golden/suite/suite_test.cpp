#include "golden/suite/suite.h"

#include "golden/suite/names.h"
#include "renderer/core/format.h"
#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

using Names = std::vector<std::string>;

class SuiteFile : public testing::Test {
protected:
    Suite load(std::string_view cases, std::string_view defaults = "{}", const Options& overrides = {}) const {
        const auto text = format_text(R"({{"version": 1, "defaults": {}, "cases": [{}]}})", defaults, cases);
        return load_suite(folder.write("suite.json", text), overrides);
    }
    [[nodiscard]] testing::AssertionResult refuses(std::string_view cases, std::string_view cause) const {
        return fails_with(ExitCode::bad_input, {"suite.json:1:", cause}, [&] { load(cases); });
    }
    static Names names_of(const std::vector<const Case*>& cases) {
        Names names;
        for (const Case* item : cases) names.push_back(item->name);
        return names;
    }
    static Names names_of(const Suite& suite) { return names_of(select_cases(suite, {})); }

    TempFolder folder;
};

TEST_F(SuiteFile, LayersDefaultsCaseAndOverrides) {
    const Suite suite = load(R"({"input": "a\\box.glb", "size": [64, 32], "tags": ["b"], "budget": {"draws": 3}})",
                             R"({"size": "8x8", "msaa": 1, "fov": 20, "tags": "a"})", {{"fov", "30"}});
    ASSERT_EQ(names_of(suite), Names{"box"});
    const Case& box = suite.cases[0];
    EXPECT_EQ(box.input, folder / "a/box.glb");
    EXPECT_EQ(box.options.settings().size, (Size{64, 32}));
    EXPECT_EQ(box.options.settings().msaa, 1);
    EXPECT_EQ(box.options.settings().fov, 30);
    EXPECT_EQ(box.tags, (Names{"a", "b"}));
    EXPECT_EQ(box.budget->at("draws").number(), 3);
    EXPECT_EQ(suite.goldens, folder / "goldens");
}

TEST_F(SuiteFile, ExpandsAMatrix) {
    for (const char* name : {"m/a.glb", "m/deep/B.GLB", "m/.hidden.glb", "m/a.txt"}) folder.write(name, "x");
    const Suite suite = load(R"({"name": "{view}/", "matrix": {"input": "m/**/*.glb", "time": [0, 1.5],
        "view": {"top": {"orbit": "0,0", "tags": "high"}, "side": {"orbit": [90, 90]}}}})");
    EXPECT_EQ(names_of(suite),
              (Names{"top/a-time=0", "side/a-time=0", "top/a-time=1.5", "side/a-time=1.5", "top/deep/B-time=0",
                     "side/deep/B-time=0", "top/deep/B-time=1.5", "side/deep/B-time=1.5"}));
    EXPECT_EQ(suite.cases[7].input, folder / "m/deep/B.GLB");
    EXPECT_EQ(suite.cases[7].options.settings().time, 1.5);
    EXPECT_EQ(suite.cases[7].options.settings().orbit->theta, 90);
    EXPECT_EQ(select_cases(suite, {.tags = {"high"}}).size(), 4U);
}

TEST_F(SuiteFile, ExpandsGlobsAndSequences) {
    for (const char* name : {"a.obj", "a.stl", "b.stl"}) folder.write(std::string("m/") + name, "x");
    EXPECT_EQ(names_of(load(R"({"input": "m/*"})")), (Names{"a.obj", "a.stl", "b"}));
    const Suite suite = load(R"({"input": "a.glb", "turntable": 2}, {"input": "b.glb", "frames": 9, "frame": 4})");
    EXPECT_EQ(names_of(suite), (Names{"a-0000", "a-0001", "b"}));
    EXPECT_EQ(suite.cases[1].frame, 1);
    EXPECT_EQ(suite.cases[2].frame, 4);
}

TEST_F(SuiteFile, AGlobWarnsOfAFolderThatItMayNotRead) {
    for (const char* name : {"m/a.glb", "m/locked/b.glb"}) folder.write(name, "x");
    const CapturedWarnings warnings;
    permissions(folder / "m/locked", std::filesystem::perms::none);
    const Suite suite = load(R"({"input": "m/**/*.glb"})");
    permissions(folder / "m/locked", std::filesystem::perms::owner_all);
    if (names_of(suite) != Names{"a"}) GTEST_SKIP() << "this user may read every folder";
    EXPECT_TRUE(contains(warnings.text, "locked: this folder cannot be read"));
    EXPECT_EQ(suite.findings.size(), 1U);
}

TEST_F(SuiteFile, RefusesMistakesWithTheirPlace) {
    EXPECT_TRUE(refuses("", "no cases"));
    EXPECT_TRUE(refuses(R"({"name": "a"})", "needs an 'input'"));
    EXPECT_TRUE(refuses(R"({"input": "a", "tolerence": "exact"})", "did you mean 'tolerance'"));
    EXPECT_TRUE(refuses(R"({"input": "a", "tolerance": {"levels": -1}})", "cases[0].tolerance.levels"));
    EXPECT_TRUE(refuses(R"({"input": "a.glb"}, {"input": "A.obj"})", "already named"));
    EXPECT_TRUE(refuses(R"({"input": "none/*.glb"})", "no file matches"));
    EXPECT_TRUE(refuses(R"({"input": "a", "golden": false})", "could never fail"));
    EXPECT_TRUE(refuses(R"({"input": "a", "expect": [{"color": "#000000"}]})", "'at' or 'region'"));
    EXPECT_TRUE(refuses(R"({"input": "a", "matrix": {"times": [1]}})", "did you mean 'time'"));
    EXPECT_TRUE(refuses(R"({"input": "a", "matrix": {"time": []}})", "at least one"));
    EXPECT_TRUE(refuses(R"({"input": "a", "frames": 2, "frame": 2})", "cases[0].frame: frame 2 is outside"));
    for (const char* name : {"../a", "/a", "a/./b", ""})
        EXPECT_TRUE(refuses(format_text(R"({{"input": "a", "name": "{}"}})", name), "cannot name a case"));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"version 2 is newer"},
                           [&] { load_suite(folder.write("new.json", R"({"version": 2, "tests": []})")); }));
}

TEST_F(SuiteFile, RefusesAnExplosionBeforeMakingIt) {
    std::string axes = R"("last": {"a": {}})";
    for (int axis = 0; axis < 70; ++axis) axes += format_text(R"(, "axis{}": {{"a": {{}}, "b": {{}}}})", axis);
    EXPECT_TRUE(refuses(R"({"input": "a", "matrix": {)" + axes + "}}", "limit of 100000 cases"));
    EXPECT_TRUE(refuses(R"({"input": "a", "frames": 1000000})", "limit of 100000 cases"));
}

TEST_F(SuiteFile, SelectsAndShards) {
    const Suite suite = load(R"({"input": "a", "tags": "slow"}, {"input": "ab"}, {"input": "b"}, {"input": "é"})");
    EXPECT_EQ(names_of(select_cases(suite, {.filters = {"?"}, .skipped_tags = {"slow"}})), (Names{"b", "é"}));
    EXPECT_EQ(names_of(select_cases(suite, {.filters = {"*b", "a"}})), (Names{"a", "ab", "b"}));
    EXPECT_EQ(names_of(take_shard(select_cases(suite, {}), Shard::parse("1/3"))), (Names{"a", "é"}));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"'c*'"}, [&] { select_cases(suite, {.filters = {"a", "c*"}}); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"'slow'?"}, [&] { select_cases(suite, {.tags = {"slwo"}}); }));
    for (const char* text : {"0/2", "3/2", "1", "1.5/2", "a/b"})
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"I/N"}, [&] { Shard::parse(text); }));
}

TEST_F(SuiteFile, AnotherPresetKeepsWhatTheCaseAllows) {
    for (const char* tolerance : {R"("default,levels=3,pixels=9")", R"({"levels": 3, "pixels": 9})"}) {
        const Case item = load(format_text(R"({{"input": "a", "tolerance": {}}})", tolerance)).cases[0];
        EXPECT_EQ(item.tolerance.whole, Tolerance::parse("levels=3,pixels=9"));
        EXPECT_EQ(item.tolerance.under(Tolerance::cross_device()), Tolerance::parse("cross-device,pixels=9"));
    }
    EXPECT_EQ(Case().tolerance.under(Tolerance::exact()), Tolerance::exact());
}

TEST_F(SuiteFile, AnotherPresetKeepsALimitLifted) {
    const auto drift_of = [&](std::string_view tolerance) {
        const Suite suite = load(format_text(R"({{"input": "a", "tolerance": {}}})", tolerance));
        return suite.cases[0].tolerance.under(Tolerance::cross_device()).drift;
    };
    EXPECT_EQ(drift_of(R"("cross-device,drift=none")"), std::nullopt);
    EXPECT_EQ(drift_of(R"({"drift": "none"})"), std::nullopt);
    EXPECT_EQ(drift_of(R"({"preset": "drift=none", "drift": 4})"), 4);
    EXPECT_EQ(drift_of(R"("default")"), 1.5);
}

TEST(CaseName, BecomesAFileNameThatEverySystemTakes) {
    EXPECT_EQ(file_stem_of("models/箱 1@2x"), "models/箱 1@2x");
    EXPECT_EQ(file_stem_of("<b>:50%"), "%3Cb%3E%3A50%25");
    EXPECT_EQ(file_stem_of("..\\up"), "..%5Cup");
    EXPECT_EQ(file_stem_of("@nvidia/Con/.. "), "%40nvidia/%43on/..%20");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"not UTF-8"}, [] { file_stem_of("caf\xE9"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"too long"}, [] { file_stem_of(std::string(201, 'a')); }));
}

} // namespace
} // namespace frameproof
