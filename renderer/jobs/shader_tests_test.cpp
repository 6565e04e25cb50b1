#include "renderer/jobs/shader_tests.h"

#include "renderer/jobs/test_compilers.h"

namespace frameproof {
namespace {

constexpr std::string_view test_header = "#include <frameproof/test.hlsli>\n";

struct ShaderTests : WithEachCompiler {
    /// Each test's failures, without the folder. The source starts on line 2.
    std::map<std::string, std::string> run(std::string_view source) {
        const Path file = write("t.hlsl", std::string(test_header).append(source));
        std::vector<std::string> names;
        for (const ShaderTest& test : find_shader_tests(file, options)) names.push_back(test.name);
        std::map<std::string, std::string> results;
        Session session;
        run_shader_tests(session, file, options, names, [&](size_t index, const auto& failures, const AdapterInfo&) {
            EXPECT_EQ(index, results.size());
            results[names.at(index)] = replace_all(join(failures, "\n"), to_utf8(path() / ""), "");
        });
        EXPECT_EQ(results.size(), names.size());
        return results;
    }
};

TEST_P(ShaderTests, TrueStatementsPassAndFalseOnesFailForEveryTypeAndShape) {
    const std::vector<std::pair<std::string, bool>> statements{
        {"EXPECT(float3(1, 2, 3) > x)", true},
        {"EXPECT(float3(1, 2, 0) > x)", false},
        {"EXPECT_EQ(i + 7, 7)", true},
        {"EXPECT_EQ(i + 16777217, 16777216u)", false},
        {"EXPECT_EQ(int2(-1, 2) + int(i), int2(-1, 2))", true},
        {"EXPECT_EQ(x + 3e9, 3000000000)", true},
        {"EXPECT_EQ(~i, 0xFFFFFFFF)", true},
        {"EXPECT_EQ(x + 0.5, 0.5)", true},
        {"EXPECT_EQ(asfloat(i + 0x80000000u), 0)", true},
        {"EXPECT_EQ(asfloat(i + 0x3F800001u), 1)", false},
        {"EXPECT_EQ(float4(2, 2, 2, 2) + x, 2)", true},
        {"EXPECT_EQ(float4(2, 2, 2, 3) + x, 2)", false},
        {"EXPECT_EQ(float4(1, 2, 3, 3), float3(1, 2, 3))", false},
        {"EXPECT_EQ(bool2(i == 0, i == 1), bool2(true, false))", true},
        {"EXPECT_EQ((half)0.5, 0.5f)", true},
        {"EXPECT_EQ(transpose(float2x3(1, 2, 3, 4, 5, x)), float3x2(1, 4, 2, 5, 3, 0))", true},
        {"EXPECT_EQ(float3x3(1, 2, 3, 4, 5, 6, 7, 8, x), float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9))", false},
        {"EXPECT_EQ(float2x2(1, 2, 3, x), float2x2(1, 2, 3, 0.5))", false},
        {"EXPECT_EQ(uint2x2(1, 2, 3, i + 16777217), uint2x2(1, 2, 3, 16777216))", false},
        {"EXPECT_EQ(float1x3(1, 2, x), float1x3(1, 2, 0.5))", false},
        {"EXPECT_EQ(float3x1(1, 2, x), float3x1(1, 2, 0.5))", false},
        {"EXPECT_NEAR((float4x4)x, 0.25, 0.25)", true},
        {"EXPECT_NEAR(float2(1, 2) + x, float2(1.25, 2.5), float2(0.25, 0.5))", true},
        {"EXPECT_NEAR(float2(1, 2) + x, float2(1.25, 2.5), float2(0.5, 0.25))", false},
        {"EXPECT_NEAR(float2x3(1, 2, 3, 4, 5, x), (int2x3)0, float2x3(1, 2, 3, 4, 5, 0))", true},
        {"EXPECT_NEAR(float2x3(1, 2, 3, 4, 5, x), (int2x3)0, float2x3(1, 2, 3, 4, 4, 9))", false},
        {"EXPECT_EQ(1, uint4x2(1, 1, 1, 1, 1, 1, 1, i))", false},
        {"EXPECT_EQ((float3x3)x, (float4x4)x)", false},
        {"EXPECT_NEAR(int(i + 0x80000000u), 2147483647, 2)", false},
        {"EXPECT_NEAR(i + 3, 5u, 2)", true},
        {"EXPECT_NEAR(int(i) - 1, 1, 2)", true},
        {"EXPECT_NEAR(int(i) - 2, 1, 2)", false},
        {"EXPECT_NEAR(inf, inf, 0)", true},
        {"EXPECT_NEAR(inf, -inf, 1e30)", false},
        {"EXPECT_NEAR(nan, nan, inf)", false},
        {"EXPECT_NEAR(float3(0, 0, nan), 0, 1)", false},
        {"EXPECT_NEAR(x, 0, nan)", false},
        {"EXPECT_NEAR(sqrt(x - 1), 0, 1e30)", false},
        {"EXPECT_NEAR(asfloat(0x7FC00000u), 0, 1)", false},
        {"EXPECT_EQ(nan, nan)", false},
        {"EXPECT(nan < 1)", false},
        {"EXPECT(nan >= 1)", false},
        {"uint n = i; EXPECT_EQ(n++, 0u); EXPECT_NEAR(n++, 1u, 0); EXPECT(n++ == 2); EXPECT_EQ(n, 3u)", true},
    };
    std::string source;
    for (size_t index = 0; index < statements.size(); ++index)
        source += format_text("TEST_RANGE(T{}, i, 1) {{ float x = i, inf = asfloat(0x7F800000u + i), "
                              "nan = asfloat(0x7FC00000u + i); {}; }}\n",
                              index, statements[index].first);
    const CapturedWarnings warnings;
    auto results = run(source);
    for (size_t index = 0; index < statements.size(); ++index) {
        const std::string& failure = results[format_text("T{}", index)];
        const auto& [statement, holds] = statements[index];
        EXPECT_TRUE(holds ? failure.empty()
                          : failure.starts_with(format_text("t.hlsl:{}: {} failed", index + 2, statement)))
            << statement << '\n'
            << failure;
    }
}

TEST_P(ShaderTests, AFailureGivesItsPlaceValuesNotesCountAndWorst) {
    write("helper.hlsli", "void CheckSmall(uint n) {\n NOTE(n * 2);\n EXPECT(n < 3);\n}\n"
                          "TEST(Included) { EXPECT_EQ(int2(1, -2), 1); EXPECT_EQ(float2x3(1, 2, 0, 3, 4.5, 0), 0); }");
    const CapturedWarnings warnings;
    auto results = run(R"(#include "helper.hlsli"
        static const uint N = 10 * 100;
        TEST_RANGE(Tent, i, N) {
            float height = 700 - abs(float(i) - 700);
            NOTE(uint2(i / 10, i % 10));
            EXPECT_NEAR(height, 0, 600.5);
        }
        TEST_RANGE(Helped, k, 4) { CheckSmall(k); }
        TEST(Loop) { for (int n = 1; n <= 5; ++n) { NOTE(n); EXPECT_EQ(n * (6 - n), 5); } }
        TEST_RANGE(Unreached, i, 9) { if (i > 9) EXPECT(true); }
        TEST_RANGE(Empty, i, 0) { EXPECT(true); }
        #include <frameproof/debug.hlsli>
        TEST(Asserts) { PRINT(1.5); ASSERT(1 > 2); EXPECT(true); }
        TEST_RANGE(Long, i, 65536 * 64 + 3) { EXPECT(i < 65536 * 64 + 1); })");
    EXPECT_EQ(results["Tent"],
              R"(t.hlsl:7: EXPECT_NEAR(height, 0, 600.5) failed for 199 of 1000 values of i, off by 700 at most
  the first at i = 601:
    height = 601
    uint2(i / 10, i % 10) = (60, 1)
  the worst at i = 700:
    height = 700
    uint2(i / 10, i % 10) = (70, 0))");
    EXPECT_EQ(results["Helped"],
              "helper.hlsli:3: EXPECT(n < 3) failed for 1 of 4 values of k\n  at k = 3:\n    n * 2 = 6");
    EXPECT_EQ(results["Loop"], R"(t.hlsl:10: EXPECT_EQ(n * (6 - n), 5) failed 3 times, off by 4 at most
  the first:
    n * (6 - n) = 8
    n = 2
  the worst:
    n * (6 - n) = 9
    n = 3)");
    EXPECT_EQ(results["Included"], R"(helper.hlsli:5: EXPECT_EQ(int2(1, -2), 1) failed, off by 3
    int2(1, -2) = (1, -2)
helper.hlsli:5: EXPECT_EQ(float2x3(1, 2, 0, 3, 4.5, 0), 0) failed, off by 4.5
    float2x3(1, 2, 0, 3, 4.5, 0) = ((1, 2, 0), (3, 4.5, 0)))");
    EXPECT_EQ(results["Unreached"], "t.hlsl:11: the test reached no expectation");
    EXPECT_EQ(results["Empty"], "t.hlsl:12: the range is empty, so nothing was tested");
    EXPECT_EQ(results["Asserts"], "t.hlsl:14: ASSERT(1 > 2) failed");
    EXPECT_TRUE(contains(warnings.text, "t.hlsl:14: PRINT(1.5) ran"));
    EXPECT_EQ(results["Long"], "t.hlsl:15: EXPECT(i < 65536 * 64 + 1) failed for 2 of 4194307 values of i\n"
                               "  the first at i = 4194305");
}

TEST_P(ShaderTests, ACompilersErrorNamesTheUsersLine) {
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"t.hlsl:4", "missing"},
                           [&] { run("TEST(A) {\n\n EXPECT_EQ(missing, 1);\n}"); }));
    write("\xC3\xA9.hlsli", "\nfloat f() { return missing; }");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"\xC3\xA9.hlsli:2"},
                           [&] { run("#include \"\xC3\xA9.hlsli\"\nTEST(A) { EXPECT(f()); }"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"t.hlsl:2", "up_to_32_bits"}, [&] {
        run(GetParam() == "BuiltIn" ? "struct S { int a; }; TEST(A) { EXPECT_EQ((S)0, 0); }"
                                    : "TEST(A) { EXPECT_EQ((double)1, 1); }");
    }));
}

TEST_P(ShaderTests, ACompilersErrorLeavesOutTheNotesOnOurMacros) {
    try {
        run("struct S { int a; }; TEST(A) { S s = {1}; EXPECT_EQ(s, 0); }");
        ADD_FAILURE() << "it compiled";
    } catch (const InputError& error) {
        EXPECT_LT(split(error.what(), '\n').size(), 100U) << error.what();
    }
}

INSTANTIATE_FOR_EACH_COMPILER(ShaderTests);

TEST(FindShaderTests, SeesWhatTheCompilerWouldAndRefusesWhatIsNoTest) {
    const TempFolder folder;
    const auto names_in = [&](std::string_view source, const Options& options = {}) {
        std::vector<std::string> names;
        for (const ShaderTest& test :
             find_shader_tests(folder.write("t.hlsl", std::string(test_header).append(source)), options))
            names.push_back(test.name);
        return join(names, " ");
    };
    const std::string_view source =
        "TEST(B) {}\n// TEST(C) {}\n/* TEST(D) {} */\n#if 0\nTEST(E) {}\n#endif\n"
        "#if X\nTEST(F) {}\n#endif\n#if __SHADER_TARGET_MAJOR == 6\n"
        "#if __has_include(\"t.hlsl\") && !__has_include(<no.h>)\nTEST(G) {}\n#endif\n#endif\n"
        "#define BOTH(n) TEST(n##1) {} TEST_RANGE(n##2, i, 3) {}\nBOTH(A)";
    EXPECT_EQ(names_in(source), "B A1 A2");
    EXPECT_EQ(names_in(source, {{"define", "X"}, {"shader-model", "6.0"}}), "B F G A1 A2");
    for (const auto& [text, message] : {std::pair{"// TEST(A) {}", "t.hlsl: it has no test"},
                                        {"TEST(A) {}\nTEST(A) {}", "t.hlsl:3: there is a test named 'A' already"},
                                        {"TEST(A);", "t.hlsl:2: the test 'A' needs a body"},
                                        {"TEST(A) {", "needs a body"},
                                        {"TEST(A B) {}", "must be identifiers"},
                                        {"void f() {\nTEST(A) {}", "t.hlsl:3: the test 'A' is inside braces"}})
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {message}, [&, wrong = text] { names_in(wrong); }));
}

} // namespace
} // namespace frameproof
