#include "renderer/compiler/shader_library.h"

#include "renderer/compiler/shader.h"
#include "renderer/load/load.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

class BuiltinCompiler : public testing::Test {
protected:
    /// The colour of `returned`, where p is the pixel's position: (0.5, 0.5).
    Rgba8 color_of(const std::string& declarations, const std::string& returned, const Options& options = {}) {
        const std::string main = "\nfloat3 main(float4 p : SV_Position) : SV_Target { return " + returned + "; }";
        const Path file = folder.write("effect.hlsl", declarations + main);
        return render_input(load_input(file, Options{{"size", "1x1"}}.under(options))).at(0, 0);
    }
    SharedShader compiled(const std::string& source, std::vector<std::string> options = {}) {
        return library.user({.file = folder / "effect.hlsl", .code = source, .compiler_options = std::move(options)},
                            std::nullopt, {});
    }
    testing::AssertionResult is_refused(const std::string& source, std::initializer_list<std::string_view> parts,
                                        const std::vector<std::string>& options = {}) {
        return fails_with(ExitCode::bad_input, parts, [&] { compiled(source, options); });
    }

    static constexpr Rgba8 white{255, 255, 255, 255};
    const std::string plain = "float4 main() : SV_Target { return 1; }";
    TempFolder folder;
    DiskCache cache{folder / "cache"};
    ShaderLibrary library{cache};
    CapturedWarnings warnings;
};

TEST_F(BuiltinCompiler, AMatrixKeepsItsInitialiser) {
    EXPECT_EQ(color_of("const float2x3 a = float2x3(1, 2, 3, 4, 5, 6); row_major float3x2 b = {1, 2, 3, 4, 5, 6};"
                       "struct S { float2x2 m; }; S c[2] = {1, 2, 3, 4, 5, 6, 7, 8};",
                       "float3(a[0][2], b[2][0], c[1].m[0][1]) / 255"),
              (Rgba8{3, 5, 6, 255}));
}

TEST_F(BuiltinCompiler, AConstantMayBeComputedFromAnother) {
    EXPECT_EQ(color_of("const float fifth = 0.2; const float twice = 2 * fifth, last = twice + fifth;",
                       "float3(fifth, twice, last)"),
              (Rgba8{51, 102, 153, 255}));
}

TEST_F(BuiltinCompiler, AConstGlobalKeepsItsValueWhateverItsName) {
    EXPECT_EQ(color_of("const float time = 0.2; float2 resolution = 0;", "float3(time, resolution)", {{"time", "1"}}),
              (Rgba8{51, 255, 255, 255}));
}

TEST_F(BuiltinCompiler, MacrosWorkAsInC) {
    EXPECT_EQ(
        color_of("#define saturate(x) saturate(x)", "HALF(saturate(3.0)) * 0.8", {{"define", "HALF(x)=((x)*0.5)"}}),
        (Rgba8{102, 102, 102, 255}));
}

TEST_F(BuiltinCompiler, ARootSignatureGivesItsStaticSamplers) {
    const SharedShader shader = compiled(R"x(
        #define LAYOUT "RootFlags(0), CBV(b0), StaticSampler(s3, space = 2), " \
            "StaticSampler(s1, filter = FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, addressU = TEXTURE_ADDRESS_BORDER," \
            "comparisonFunc = COMPARISON_GREATER_EQUAL, maxLOD = 2.5f, visibility = SHADER_VISIBILITY_PIXEL)," \
            "StaticSampler(s2, visibility = SHADER_VISIBILITY_VERTEX)"
        [RootSignature("StaticSampler(s9)")] float4 other() : SV_Target { return 0; }
        [RootSignature(LAYOUT)] )x" + plain);
    ASSERT_EQ(shader->static_samplers.size(), 2U);
    EXPECT_EQ(shader->static_samplers[0].RegisterSpace, 2U);
    EXPECT_EQ(shader->static_samplers[0].Filter, D3D12_FILTER_ANISOTROPIC);
    const D3D12_STATIC_SAMPLER_DESC& sampler = shader->static_samplers[1];
    EXPECT_EQ(sampler.ShaderRegister, 1U);
    EXPECT_EQ(sampler.Filter, D3D12_FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT);
    EXPECT_EQ(sampler.AddressU, D3D12_TEXTURE_ADDRESS_MODE_BORDER);
    EXPECT_EQ(sampler.AddressV, D3D12_TEXTURE_ADDRESS_MODE_WRAP);
    EXPECT_EQ(sampler.ComparisonFunc, D3D12_COMPARISON_FUNC_GREATER_EQUAL);
    EXPECT_EQ(sampler.MaxLOD, 2.5F);
    EXPECT_EQ(warnings.text, "");
    EXPECT_TRUE(is_refused("[RootSignature(\"StaticSampler(s0, filter = FILTER_SOFT)\")] " + plain, {"filter_soft"}));
}

TEST_F(BuiltinCompiler, SpacesAndConstantBuffersNeedNoOption) {
    const SharedShader shader = compiled("struct S { float a; }; ConstantBuffer<S> c : register(b1, space2);"
                                         "float4 main() : SV_Target { return c.a; }");
    EXPECT_EQ(shader->model, 0x51U);
    EXPECT_EQ(shader->constant_buffers.at(0).slot.register_name(), "b1,space2");
    EXPECT_EQ(shader->constant_buffers[0].constants.at(0).name, "c.a");
}

TEST_F(BuiltinCompiler, TakesTheOptionsOfFxc) {
    folder.write("more/a.hlsli", "TYPE m;");
    const std::string source = "#include <a.hlsli>\nfloat4 main() : SV_Target { return m[0]; }";
    EXPECT_TRUE(
        compiled(source, {"-I", "more", "/DTYPE=float4x4"})->constant_buffers.at(0).constants.at(0).column_major);
    EXPECT_FALSE(compiled(source, {"-Imore", "-D", "TYPE=float4x4", "/Zpr"})
                     ->constant_buffers.at(0)
                     .constants.at(0)
                     .column_major);
    EXPECT_TRUE(is_refused(plain, {"'-Fo'", "writes a file"}, {"-Fo", "a.cso"}));
    EXPECT_TRUE(is_refused(plain, {"'-HV'", "--shader-model 6.0"}, {"-HV", "2021"}));
    EXPECT_TRUE(is_refused("#warning careful\n" + plain, {"effect.hlsl:1: careful"}, {"-WX"}));
}

TEST_F(BuiltinCompiler, MessagesHaveTheRightLineAfterPragmas) {
    EXPECT_TRUE(is_refused("#pragma pack_matrix(row_major)\nfloat a;\n#pragma warning(disable : 3078)\n"
                           "float4 main() : SV_Target {\nreturn\nmissing\n;\n}",
                           {"effect.hlsl:6:", "missing"}));
}

TEST_F(BuiltinCompiler, TheCacheFollowsEveryIncludedFile) {
    const auto group_size = [&] {
        return compiled("#include \"outer.h\"\n[numthreads(SIZE, 1, 1)] void main() {}", {"-Ifar"})->group_size[0];
    };
    folder.write("outer.h", "#include \"inner.h\"\n#warning again");
    folder.write("far/inner.h", "#define SIZE 2");
    EXPECT_EQ(group_size(), 2U);

    const Path entry = std::filesystem::directory_iterator(folder / "cache/user-shaders")->path();
    create_hard_link(entry, folder / "link");
    warnings.text.clear();
    EXPECT_EQ(group_size(), 2U);
    EXPECT_TRUE(equivalent(entry, folder / "link")) << "it was compiled again";
    EXPECT_TRUE(contains(warnings.text, "again"));

    folder.write("far/inner.h", "#define SIZE 3");
    EXPECT_EQ(group_size(), 3U);
    folder.write("inner.h", "#define SIZE 4"); // hides the other
    EXPECT_EQ(group_size(), 4U);
}

TEST_F(BuiltinCompiler, AWriteToAGlobalIsWarnedOf) {
    const DiagnosticLog lenient(Policy().allow(DiagnosticKind::guess));

    EXPECT_EQ(color_of("float time;\nfloat halved() { time *= 0.5; return time; }", "halved()", {{"time", "0.4"}}),
              (Rgba8{51, 51, 51, 255}));
    EXPECT_TRUE(contains(warnings.text, "effect.hlsl:2"));
    EXPECT_TRUE(contains(warnings.text, "Microsoft's compilers refuse"));
}

TEST_F(BuiltinCompiler, MissingIntrinsicsAndLiteralsAreSupplied) {
    EXPECT_EQ(color_of("", "all(reversebits(uint2(0x12345678, 1) + uint(p.x)) == uint2(0x1E6A2C48, 0x80000000))"),
              white);
    const std::string specials = "float3(1, 1.#INF, asfloat(0x7FC00000 + uint(p.x)))";
    EXPECT_EQ(color_of("", "isnan(" + specials + ")"), (Rgba8{0, 0, 255, 255}));
    EXPECT_EQ(color_of("", "isfinite(" + specials + ")"), (Rgba8{255, 0, 0, 255}));
    EXPECT_EQ(color_of("", "1.xxx * NonUniformResourceIndex(1)"), white);
}

TEST_F(BuiltinCompiler, TakesTheLogicalFunctionsOfHlsl2021) {
    EXPECT_EQ(
        color_of(
            "", "0.2 * select(or(p.xxx < float3(0, 1, 0), and(true, bool3(0, 0, 1))), int3(1, 2, 3), p.x > 0 ? 4 : 5)"),
        (Rgba8{204, 102, 153, 255}));
}

TEST_F(BuiltinCompiler, AGroupSizeMayBeComputed) {
    EXPECT_EQ(compiled("static const uint side = 1 << 3; const static int area = side * side;"
                       "[RootSignature(\"\")] [numthreads(area / (1 + 1), side, 2)] void main() {}")
                  ->group_size,
              (std::array{32U, 8U, 2U}));
}

TEST_F(BuiltinCompiler, WritableBuffersCanBeLoadedFrom) {
    folder.write("both.hlsl", R"(
        RWByteAddressBuffer raw;
        void add(RWByteAddressBuffer to, uint value) { to.InterlockedAdd(4, value); }
        [numthreads(1, 1, 1)] void compute() {
            raw.Store3(0, uint3(10, 20, 30));
            [allow_uav_condition] for (uint i = 0; i < raw.Load(0); ++i) add(raw, 2);
            uint before;
            raw.InterlockedExchange(8, raw.Load2(0).y + 1, before);
            raw.Store(0, before);
        }
        StructuredBuffer<uint> words;
        float3 pixel() : SV_Target { return float3(words.Load(0), words.Load(1), words.Load(2)) / 255; })");
    const Path scene =
        folder.write("scene.json", R"({"version": 1, "components": {"raw": {"type": "buffer", "bytes": 12}},
        "scene": [{"type": "compute_pass", "shader": "both.hlsl", "entry": "compute", "groups": [1, 1, 1], "resources": {"raw": "raw"}},
                  {"type": "fullscreen_pass", "shader": "both.hlsl", "entry": "pixel", "resources": {"words": "raw"}}]})");
    EXPECT_EQ(render_file(scene, {{"size", "1x1"}}).at(0, 0), (Rgba8{30, 40, 41, 255}));
    EXPECT_EQ(
        compiled("RWByteAddressBuffer raw; float4 main() : SV_Target { return raw.Load(0); }")->resources.at(0).type,
        D3D_SIT_UAV_RWBYTEADDRESS);
}

TEST_F(BuiltinCompiler, ArraysOfTexturesTakeAnyIndex) {
    folder.write("pick.hlsl", R"(
        Texture2D<float> maps[4] : register(t2, space1);
        Texture2D loose[2];
        SamplerState samplers[2];
        float4 main(float4 p : SV_Position) : SV_Target {
            uint i = p.x;
            return float4(maps[i].Sample(samplers[1], p.xy), maps[2][uint2(0, 0)], maps[maps[i].Load(0) > 0.3][p.yy],
                          loose[1 - i].SampleLevel(samplers[0], p.xy, 0).a);
        })");
    const Path scene = folder.write("scene.json", R"({"version": 1, "components": {
        "a": {"type": "target", "clear": 0.2}, "b": {"type": "target", "clear": 0.4}, "c": {"type": "target", "clear": 1}},
        "scene": [{"type": "fullscreen_pass", "shader": "pick.hlsl", "resources": {"t2,space1": ["a", "b", "c"], "loose": ["c", "b"]}}]})");
    const Image image = render_file(scene, {{"size", "2x1"}});
    EXPECT_EQ(image.at(0, 0), (Rgba8{51, 255, 51, 102}));
    EXPECT_EQ(image.at(1, 0), (Rgba8{102, 255, 102, 255}));
}

TEST_F(BuiltinCompiler, AMultisampledTextureTakesAnIndex) {
    EXPECT_EQ(compiled("Texture2DMS<float4> t; float4 main() : SV_Target { return t[uint2(1, 1)]; }")
                  ->resources.at(0)
                  .dimension,
              D3D_SRV_DIMENSION_TEXTURE2DMS);
}

TEST_F(BuiltinCompiler, WhatItLacksIsNamed) {
    const auto lacks = [&](const std::string& declarations, const std::string& value, std::string_view feature) {
        return is_refused(declarations + "\nfloat4 main(uint i : I) : SV_Target { return " + value + "; }",
                          {feature, "--shader-model 6.0"});
    };
    EXPECT_TRUE(lacks("", "WaveActiveSum(i)", "lacks wave and quad operations"));
    EXPECT_TRUE(lacks("AppendStructuredBuffer<uint> a;", "1", "lacks append, consume and counter buffers"));
    EXPECT_TRUE(lacks("Buffer<float> t[2];", "t[i].Load(0)", "lacks the choice of a resource at run time"));
    EXPECT_TRUE(lacks("Texture2D t[] : register(t0, space1);", "1", "Unbounded resource arrays"));
    EXPECT_TRUE(lacks("tbuffer T { float a; }", "a", "lacks tbuffer"));
}

} // namespace
} // namespace frameproof
