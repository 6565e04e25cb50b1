#include "golden/run/approve.h"
#include "golden/run/runner.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/text.h"
#include "renderer/jobs/watch.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

TEST(Watch, OnDeviceEachSaveRunsOnlyTheCasesThatItAffects) {
    const TempFolder folder;
    const CapturedWarnings warnings;
    const auto shader = [&](std::string_view name, std::string_view red) {
        folder.write(
            name,
            format_text("#include \"level.hlsli\"\nfloat4 main() : SV_Target {{ return float4({}, 1, 1, 1); }}", red));
    };
    folder.write("in/level.hlsli", "#define LEVEL 1");
    folder.write("in/far/down/level.hlsli", "");
    shader("in/a.hlsl", "LEVEL");
    folder.write("in/b.hlsl", "float4 main() : SV_Target { return 1; }");
    const std::string suite_text =
        format_text(R"({{"version": 1, "cases": [{{"input": "in/**/*.hlsl", "size": "4x4", "adapter": "{}"}}]}})",
                    test_device_settings().adapter);
    const Path suite_file = folder.write("suite.json", suite_text);
    RunOptions options{.results = folder / "results", .update = true};
    run_suite(load_suite(suite_file), options);

    RunResults last;
    // Each save, and the cases that it runs.
    const std::vector<std::pair<std::function<void()>, std::string>> steps{
        {[] {}, "a passed, b passed"},
        {[&] { folder.write("in/level.hlsli", "#define LEVEL 0.5"); }, "a failed"},
        {[&] { folder.write("in/b.hlsl", "float4 main() : SV_Target { return oops; }"); }, "b error"},
        {[&] { folder.write("in/b.hlsl", "float4 main() : SV_Target { return 1.0; }"); }, "b passed"},
        {[&] { approve_candidates(last, {}); }, "a passed"},
        {[&] { shader("in/a.hlsl", "LEVEL / 2"); }, "a failed"},
        {[&] { shader("in/new.hlsl", "0"); }, "new missing"},
        {[&] { shader("in/far/down/c.hlsl", "0"); }, "far/down/c missing"}};
    size_t step = 0;
    Watch watch;
    std::vector<std::string> ran;
    options = {.results = options.results, .watch = &watch, .on_result = [&](const CaseResult& result, size_t, size_t) {
                   ran.push_back(format_text("{} {}", result.name, result.status_name()));
               }};
    const auto run = [&] {
        const Suite suite = load_suite(suite_file);
        if (!begin_watched_run(suite, options)) return;
        last = run_suite(suite, options);
        folder.write("results/results.json", to_json_text(last.to_json()));
        EXPECT_EQ(join(std::exchange(ran, {}), ", "), steps[step].second) << step;
        if (++step == steps.size()) throw Interrupted();
        steps[step].first();
    };
    EXPECT_THROW(watch.repeat(run), Interrupted);
    // The results still cover every case, with the pictures of one that did not run again.
    EXPECT_EQ(last.cases.size(), 4);
    EXPECT_TRUE(exists(folder / "results/images/a.candidate.png"));
}

} // namespace
} // namespace frameproof
