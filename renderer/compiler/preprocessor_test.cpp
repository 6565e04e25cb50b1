#include "renderer/compiler/preprocessor.h"

#include "renderer/compiler/declarations.h"
#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

class Preprocess : public testing::Test {
protected:
    PreprocessedSource run(std::string_view source, std::vector<std::string> defines = {}) {
        SourceFiles files{FileReader()};
        const Path file = folder / "main.hlsl";
        return preprocess({.file = file, .source = hlsl_text(source, file), .defines = std::move(defines)}, files);
    }
    /// Without spaces, outside strings.
    std::string text_of(std::string_view source, std::vector<std::string> defines = {}) {
        std::string text;
        for (const HlslToken& token : run(source, std::move(defines)).tokens) text += token.text;
        return text;
    }
    testing::AssertionResult is_refused(std::string_view source, std::initializer_list<std::string_view> parts) {
        return fails_with(ExitCode::bad_input, parts, [&] { run(source); });
    }

    TempFolder folder;
};

// The answers follow from section 6.10.3 of the C standard, and are those of GCC's cpp.
TEST_F(Preprocess, MacrosAreRescannedButNotInsideThemselves) {
    EXPECT_EQ(text_of("#define saturate(x) saturate(x)\nsaturate(saturate(2))"), "saturate(saturate(2))");
    EXPECT_EQ(text_of("#define A B\n#define B A\nA B"), "AB");
    EXPECT_EQ(text_of("#define N N + 1\n#define F(x) x\nF(F(N))"), "N+1");
    EXPECT_EQ(text_of("#define F(x) [x]\n#define G F\nG(1) G F\n(2) F"), "[1]F[2]F");
    EXPECT_EQ(text_of("#define OPEN(x) ADD(x,\n#define ADD(a, b) a + b\nOPEN(1) (2, 3))"), "1+(2,3)");
    EXPECT_EQ(text_of("#define F (x)\nF(1)"), "(x)(1)");
}

TEST_F(Preprocess, PastesAndStringizes) {
    EXPECT_EQ(text_of("#define T(n) register(t ## n)\n#define U(n) T(n)\n#define N 3\nT(N) U(N)"),
              "register(tN)register(t3)");
    EXPECT_EQ(text_of("#define J(a, b, c) x a ## b ## c\n#define x1 wrong\nJ(,,1) J(1,,2) J(,,)"), "x1x12x");
    EXPECT_EQ(text_of("#define S(x) #x\nS( a  +\n \"b\\n\" )"), R"("a + \"b\\n\"")");
    EXPECT_EQ(text_of("#define V(first, ...) first(__VA_ARGS__)\nV(f, 1, (2, 3)) V(g)"), "f(1,(2,3))g()");
}

TEST_F(Preprocess, ConditionsAreIntegerArithmetic) {
    for (const std::string truth :
         {"1 + 2 * 3 == 7", "-7 / 2 == -3 && -7 % 2 == -1", "-1 < 0 && -1 > 0u", "(1 << 4 | 0x0F) == 037",
          "defined ONE && !defined(TWO)", "ONE ? UNKNOWN == 0 : 1 / 0", "1 || 1 / 0", "~0 == -1", "-8 >> 1 == -4",
          "-8 >> 1u == -4", "(1 ? -1 : 0u) > 0"}) {
        EXPECT_EQ(text_of("#if " + truth + "\nyes\n#else\nno\n#endif", {"ONE"}), "yes") << truth;
        EXPECT_EQ(text_of("#if !(" + truth + ")\nyes\n#elif 1\nno\n#else\nnever\n#endif", {"ONE"}), "no") << truth;
    }
}

TEST_F(Preprocess, DefinesMayHaveParameters) {
    EXPECT_EQ(text_of("HALF(4) ON LAST", {"HALF(x)=((x)*0.5)", "ON", "LAST=1", "LAST=2"}), "((4)*0.5)12");
}

TEST_F(Preprocess, SkippedTextIsNotJudged) {
    const PreprocessedSource source =
        run("#define A 1\n#if 0\ndon't\n#define A 2\n#bogus\n#if 1 / 0 x\n#endif\n#warning no\n// a\\\nb\n#endif\nA");
    EXPECT_EQ(spell(source.tokens), "1");
    EXPECT_EQ(source.messages, "");
    EXPECT_TRUE(source.warnings.empty());
}

TEST_F(Preprocess, TokensKeepTheirLines) {
    folder.write("a.hlsli", "\n\nincluded");
    const PreprocessedSource source =
        run("/* two\nlines */ #define M \\\n made\n#include \"a.hlsli\"\r\nM\rlast\n#line 70 \"other\"\nmoved");
    std::string places;
    for (const HlslToken& token : source.tokens) places += to_utf8(utf8_path(source.place(token)).filename()) + ' ';
    EXPECT_EQ(places, "a.hlsli:3 main.hlsl:5 main.hlsl:6 other:70 ");
    EXPECT_TRUE(contains(run("\n#define A 1\n#define A 1\n#define A 2").messages, "main.hlsl:4"));
}

TEST_F(Preprocess, ACommentHidesTheNextLineOnlyWithAWarning) {
    EXPECT_EQ(text_of("// \x95\x5C\nkept"), "kept"); // Shift JIS
    const PreprocessedSource source = run("\n// C:\\\nhidden\n// /\\\n// harmless\nkept");
    EXPECT_EQ(spell(source.tokens), "kept");
    ASSERT_EQ(source.warnings.size(), 1U);
    EXPECT_TRUE(contains(source.warnings[0], "main.hlsl:2"));
}

TEST_F(Preprocess, IncludesAreFoundAsOnWindows) {
    folder.write("Lib/Common.hlsli", "#pragma once\n#include \"empty.h\"\ncommon");
    std::filesystem::resize_file(folder.write("empty.h", "x"), 0);
    EXPECT_EQ(text_of("#define NAME <lib/COMMON.hlsli>\n#include \"lib\\common.HLSLI\"\n#include NAME"), "common");
    folder.write("lib/twin.h", "lower");
    folder.write("lib/TWIN.h", "upper");
    if (read_file(folder / "lib/twin.h") == "upper") return; // this file system ignores case
    EXPECT_EQ(text_of("#include \"lib/twin.h\""), "lower");
    EXPECT_TRUE(is_refused("#include \"lib/Twin.h\"", {"main.hlsl:1", "letter case"}));
}

TEST_F(Preprocess, IncludesAreNotCounted) {
    std::string text;
    for (int line = 0; line < 2000; ++line) text += "#include \"guarded.h\"\n";
    folder.write("guarded.h", "#ifndef GUARD\n#define GUARD\nonce\n#if 0\n" + text + "#else\n#endif\n#endif");
    EXPECT_EQ(text_of(text + "#undef GUARD\n" + text), "onceonce");

    folder.write("else.h", "#ifndef A\n#define A\na\n#else\nb\n#endif");
    folder.write("after.h", "#ifndef C\n#define C\nc\n#endif\nd");
    EXPECT_EQ(text_of("#include <else.h>\n#include <else.h>\n#include <after.h>\n#include <after.h>"), "abcdd");
}

TEST_F(Preprocess, FaultsNameTheirLine) {
    for (const std::string fault : {"#if 1", "#endif", "#error no", "#bogus", "/* open", "#if 1 +\n#endif", "#define 1",
                                    "#if 1 / 0\n#endif", "F(1, 2)", "F(1", "#include nothing", "a\xC2\xA0"})
        EXPECT_TRUE(is_refused("#define F(x) x\n" + fault, {"main.hlsl:2"})) << fault;
}

TEST_F(Preprocess, ExpansionIsBounded) {
    std::string nested = "x";
    for (int level = 0; level < 200; ++level) nested.insert(0, "F(").append(")");
    EXPECT_TRUE(is_refused("#define F(x) x\n" + nested, {"levels"}));
    // Each level doubles the length of one name.
    EXPECT_TRUE(is_refused("#define P(x) x##x\n#define F(x) P(x)\n#define G(x) F(F(F(F(F(F(F(F(x))))))))\n"
                           "#define H(x) x x x x x x x x\nH(H(H(H(H(G(G(a)))))))",
                           {"tokens"}));
}

TEST(Declarations, AnEntryPointTellsItsStage) {
    const HlslTokens tokens = tokenize_hlsl(R"(
        struct Inner { float4 p : SV_POSITION; }; struct Varyings { Inner inner; }; struct Out { float4 c : SV_Target1; };
        cbuffer C : register(b0) { float a; } static const float list[] = {1, 2};
        Varyings by_struct(float4 p : POSITION) { }
        void by_parameter(in float4 p : SV_Position, out float2 uv : UV) { }
        Out pixel(Varyings v) { }
        void depth_only(Varyings v) { }
        float plain() : SV_Depth { }
        [RootSignature("x")] [NumThreads(1, 1, 1)] void compute() { }
        [domain("quad")] [patchconstantfunc("f")] Varyings hull() { }
        [domain("quad")] Varyings domain() { }
        [maxvertexcount(3)] void geometry(point Varyings v[1], inout PointStream<Varyings> s) { })");
    const std::vector<HlslDeclaration> declarations = top_level_declarations(tokens);
    std::string stages;
    for (const HlslDeclaration& function : declarations)
        if (!function.function_name().empty())
            stages += shader_stage_names[static_cast<size_t>(infer_stage(declarations, function))][0];
    EXPECT_EQ(stages, "vvpppchdg");
}

} // namespace
} // namespace frameproof
