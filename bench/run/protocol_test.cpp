#include "bench/run/protocol.h"

#include "renderer/core/text.h"
#include "renderer/testing/testing.h"

namespace frameproof::bench {
namespace {

// Release 1.1 sends and expects these, so version 1 of the protocol may only add keys.
constexpr std::string_view version_1_report =
    R"({"frameproof_run":1,"version":"1.1.0","adapter":"GPU","driver":"D 1","runtime":"R","compiler":"C",)"
    R"("settings":{"msaa":"4"},)"
    R"("measures":{"draws":3},"warnings":["careful"],"picture":"00ff","frames":[{"ms":5,"record":[0,1],)"
    R"("submit":[1,0.5],"wait":[1.5,3.5],"png":[5,0],"passes":[{"name":"sky","span":[2,1]}],"gpu":[1,3]}]})"
    "\nPNG\nbytes";

TEST(Protocol, Version1Request) {
    const RunRequest request{
        "-a b.glb", {{"orbit", "-30,60"}, {"allow", "nan,blank"}}, {.frames_in_flight = 2, .png = true}, true};
    const os::ProcessRequest command = run_command("old", request);
    EXPECT_EQ(command.arguments, (std::vector<std::string>{"bench-run", "--protocol=1", "--warm-up=0.05",
                                                           "--run-time=0.1", "--frames-in-flight=2", "--png", "--trial",
                                                           "--orbit=-30,60", "--allow-blank", "--input=-a b.glb"}));
    EXPECT_EQ(command.environment.at(0).second, R"([["allow","nan,blank"]])");
}

TEST(Protocol, DiagnosticsKeepTheirKinds) {
    const RunReport report{.diagnostics = {Policy().judge(DiagnosticKind::nan, "a.hlsl:3", "cause")},
                           .error = Policy().judge(DiagnosticKind::blank, "", "cause")};
    EXPECT_EQ(decode_report(encode_report(report), "new").error, report.error);
    EXPECT_EQ(decode_report(encode_report(report), "new").diagnostics, report.diagnostics);
}

TEST(Protocol, Version1Report) {
    const RunReport report = decode_report("a driver's banner\n" + std::string(version_1_report), "old");
    ASSERT_EQ(report.frames.size(), 1U);
    EXPECT_EQ(report.frames[0], (FrameSample{5, {0, 1}, {1, 0.5}, {1.5, 3.5}, {5, 0}, Span{1, 3}, {{"sky", {2, 1}}}}));
    EXPECT_EQ(report.png, "PNG\nbytes");
    EXPECT_EQ(replace_all(encode_report(report),
                          R"("diagnostics":[{"kind":"advice","place":"","cause":"careful","exit_code":0}],)", ""),
              version_1_report);
}

TEST(Protocol, RefusesOtherProgramsAndNewerVersions) {
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"other", "is it a frameproof program"},
                           [] { decode_report("hello\n", "other"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"newer"}, [] { decode_report("{\"frameproof_run\":2}\n", "next"); }));
}

} // namespace
} // namespace frameproof::bench
