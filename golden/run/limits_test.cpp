#include "golden/run/runner.h"

#include "golden/run/approve.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/image/png.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

class AssetGate : public testing::Test {
protected:
    AssetGate() { write_square(1); }
    void write_square(double side) const {
        folder.write("m.obj", format_text("v 0 0 0\nv {0} 0 0\nv {0} {0} 0\nv 0 {0} 0\nf 1 2 3 4\n", side));
    }
    [[nodiscard]] RunResults run_all(std::string_view keys, RunOptions options = {}) const {
        const std::string text = format_text(R"({{"version": 1, "cases": [{{{}}}], "defaults": {{"input": "m.obj",
            "size": "16x16", "adapter": "{}", "limits": {{"file_bytes": "1kB"}}}}}})",
                                             keys, test_device_settings().adapter);
        options.results = folder / "results";
        return run_suite(load_suite(folder.write("suite.json", text)), options);
    }
    [[nodiscard]] CaseResult run(std::string_view keys, const RunOptions& options = {}) const {
        return run_all(keys, options).cases.at(0);
    }

    TempFolder folder;
    CapturedWarnings warnings;
};

TEST_F(AssetGate, ALimitAloneNeedsNoDeviceAndFailsOnlyWhenExceeded) {
    const std::string gate = R"("golden": false, "adapter": "no such card", "limits": )";
    EXPECT_EQ(run(gate + R"({"triangles": 2})").status, Status::passed);
    const CaseResult over = run(gate + R"({"triangles": 1, "vertices": "1k"})");
    EXPECT_EQ(over.exit_code, ExitCode::check_failed);
    EXPECT_EQ(join(over.reasons, "\n"), "triangles is 2, over its limit of 1");
    folder.write("m.obj", read_file(folder / "m.obj") + std::string(1000, '\n'));
    EXPECT_EQ(run(gate + R"({"triangles": 2})").status, Status::failed);
    EXPECT_EQ(run(gate + R"({"triangles": 2, "file_bytes": "none"})").status, Status::passed);
}

TEST_F(AssetGate, WhatExceedsALimitNeverBecomesAGolden) {
    const CaseResult over = run(R"("limits": {"triangles": 1})", {.update = true});
    EXPECT_EQ(over.status, Status::failed);
    EXPECT_FALSE(over.approvable);
    EXPECT_FALSE(exists(folder / "goldens/m.png"));
}

TEST_F(AssetGate, AnImageHasNumbersOfItsOwn) {
    write_png(folder / "a.png", Image({8, 4}, {9, 9, 9, 255}));
    const CaseResult over = run(
        R"("image": "a.png", "golden": false, "limits": {"width": 7, "height": 4, "draws": 1}, "size": "8x4", "allow": "unchecked")");
    EXPECT_EQ(join(over.reasons, "\n"), "width is 8, over its limit of 7");
    EXPECT_TRUE(contains(join(over.warnings, "\n"), "has no draws"));
}

TEST_F(AssetGate, RefusesALimitThatItCannotRead) {
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"did you mean 'triangles'"},
                           [&] { (void)run(R"("limits": {"triangle": 1})"); }));
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"50k", "5MB"}, [&] { (void)run(R"("limits": {"triangles": "5MB"})"); }));
}

TEST_F(AssetGate, AScaledModelFailsUntilItsBoundsAreRecorded) {
    approve_candidates(run_all(""), {.suite = folder / "suite.json"});
    EXPECT_EQ(run("").status, Status::passed);
    write_square(128);
    EXPECT_EQ(run(R"("allow": "bounds")").status, Status::passed);
    const RunResults scaled = run_all("");
    EXPECT_EQ(scaled.exit_code(), ExitCode::check_failed);
    EXPECT_TRUE(contains(scaled.cases[0].reasons.at(0), "(1, 1, 0) and are now (0, 0, 0) to (128, 128, 0)"));
    approve_candidates(scaled, {.suite = folder / "suite.json"});
    EXPECT_EQ(run("").status, Status::passed);
    write_square(1);
    EXPECT_EQ(run("", {.update = true}).status, Status::updated);
    EXPECT_EQ(run("").status, Status::passed);
}

} // namespace
} // namespace frameproof
