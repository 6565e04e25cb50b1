// Targets, buffers and constants of users' passes, and the ways of binding them.
#include "renderer/load/container/test_scenes.h"
#include "renderer/os/system.h"

#include <numeric>

namespace frameproof {
namespace {

struct Resources : ShaderRendering {
    [[nodiscard]] std::string fill(std::string_view value, std::string_view properties,
                                   std::string_view type = "float4") const {
        return pass(
            "fullscreen", "fill",
            format_text("uint iteration; {} main(float4 p : SV_Position) : SV_Target {{ return {}; }}", type, value),
            properties);
    }
    [[nodiscard]] std::vector<uint32_t> integers(const std::string& id, std::string_view scene,
                                                 std::string_view components) const {
        return values_of<uint32_t>(output(id, scene, components, options));
    }

    Options options{{"size", "8x8"}};
};

TEST_F(Resources, TargetsHoldTheBitsOfTheirFormat) {
    const auto first_word = [&](std::string_view format, std::string_view value, std::string_view type = "float4") {
        return integers("t", fill(value, R"("targets": ["t"])", type),
                        format_text(R"("t": {{"type": "target", "size": [4, 1], "format": "{}"}})", format))
            .at(0);
    };
    // Five bits of exponent with a bias of 15, over six or five of mantissa.
    EXPECT_EQ(first_word("r11g11b10f", "float4(1, 3, 0.5, 0)"), 15U << 6 | (16U << 6 | 32) << 11 | (14U << 5) << 22);
    EXPECT_EQ(first_word("rgb10a2", "float4(1, 0, 1.0 / 3, 1.0 / 3)"), 1023U | 341U << 20 | 1U << 30);
    EXPECT_EQ(first_word("rg16f", "float4(1, -2, 0, 0)"), 0xC0003C00U);
    EXPECT_EQ(first_word("r8", "0.2"), 0x33333333U);
    EXPECT_EQ(first_word("rgba8_srgb", "float4(0.5029, 0, 1, 0.2)"), 0x33FF00BCU);
    EXPECT_EQ(first_word("rg16u", "uint4(7, 65535, 0, 0)", "uint4"), 0xFFFF0007U);
    EXPECT_EQ(first_word("r32i", "-5", "int4"), static_cast<uint32_t>(-5));
}

TEST_F(Resources, ARepeatedPassMakesAMipChain) {
    const std::string halve = pass(
        "compute", "halve", R"(Texture2D<float> source; RWTexture2D<float> half_size;
        [numthreads(4, 4, 1)] void main(uint2 id : SV_DispatchThreadID) {
            half_size[id] = source[2 * id] + source[2 * id + uint2(1, 0)] + source[2 * id + uint2(0, 1)] + source[2 * id + 1];
        })",
        R"("repeat": 3, "resources": {"source": {"of": "t", "mip": 0, "step": 1}, "half_size": {"of": "t", "mip": 1, "step": 1}})");
    const std::string scene = all_of({fill("floor(p.x) + 8 * floor(p.y)", R"("targets": ["t"])"), halve});
    const std::string_view target = R"("t": {"type": "target", "format": "r32f", "size": [8, 8], "mips": 15})";
    EXPECT_EQ(values_of<float>(output("t@3", scene, target)), std::vector<float>{63 * 64 / 2.0F});
    EXPECT_TRUE(refuses_result(pass("compute", "clash",
                                    "Texture2D<float> a; RWTexture2D<float> b; [numthreads(1, 1, 1)] void main() { "
                                    "b[uint2(0, 0)] = a.Load(0); }",
                                    R"("resources": {"a": "t", "b": {"of": "t", "mip": 1}})"),
                               target, {"this pass writes that resource"}));
}

TEST_F(Resources, ARepeatedPassSortsBetweenTwoBuffers) {
    // Odd-even transposition sorts n keys in n rounds.
    const std::string round = pass(
        "compute", "round", R"(StructuredBuffer<uint> from; RWStructuredBuffer<uint> to; uint parity;
        [numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) {
            uint other = (i + parity) % 2 == 0 ? min(i + 1, 7) : max(i, 1) - 1;
            to[i] = other > i ? min(from[i], from[other]) : max(from[i], from[other]);
        })",
        R"("threads": 8, "repeat": 8, "constants": {"parity": {"values": [0, 1]}}, "resources": {"from": {"of": ["a", "b"]}, "to": {"of": ["b", "a"]}})");
    EXPECT_EQ(
        integers(
            "a", round,
            R"("a": {"type": "buffer", "integers": [8, 7, 6, 1, 4, 3, 2, 5]}, "b": {"type": "buffer", "bytes": 32})"),
        (std::vector<uint32_t>{1, 2, 3, 4, 5, 6, 7, 8}));
}

TEST_F(Resources, APassDrawsEachLayerFaceOrSlice) {
    const std::string layers =
        fill("10 + iteration", R"("repeat": 6, "targets": [{"of": "t", "layer": 0, "step": 1}])");
    const auto read = [&](std::string_view shape, std::string_view type, std::string_view expression) {
        return result(all_of({layers, reader(format_text("{}<float> t;", type), expression)}),
                      format_text(R"("t": {{"type": "target", "format": "r32f", "size": [2, 2], {}}})", shape))
            .x;
    };
    EXPECT_EQ(read(R"("layers": 6)", "Texture2DArray", "t.Load(int4(1, 1, 4, 0))"), 14);
    EXPECT_EQ(read(R"("shape": "3d", "layers": 6)", "Texture3D", "t.Load(int4(1, 1, 5, 0))"), 15);
    EXPECT_EQ(read(R"("shape": "cube")", "TextureCube", "t.SampleLevel(linear_clamp, float3(0, -1, 0), 0)"), 13);
    EXPECT_TRUE(refuses_result(layers, R"("t": {"type": "target", "layers": 5})", {"no layer 5"}));
}

TEST_F(Resources, AComputeShaderFillsAVolume) {
    const std::string write = pass("compute", "write",
                                   "RWTexture3D<uint> t; [numthreads(1, 1, 1)] void main(uint3 id : "
                                   "SV_DispatchThreadID) { t[id] = id.x + 2 * id.y + 4 * id.z; }");
    std::vector<uint32_t> counting(12);
    std::iota(counting.begin(), counting.end(), 0);
    EXPECT_EQ(integers("t", write,
                       R"("t": {"type": "target", "format": "r32u", "size": [2, 2], "shape": "3d", "layers": 3})"),
              counting);
}

TEST_F(Resources, AppendedValuesAreCountedConsumedAndDispatchedIndirectly) {
    SKIP_WITHOUT_DXIL(); // the built-in compiler has no counter buffers
    as_dxil = true;
    const std::string append = pass("compute", "append", R"(AppendStructuredBuffer<uint> list;
        [numthreads(30, 1, 1)] void main(uint i : SV_DispatchThreadID) { if (i % 3 == 0) list.Append(i); })",
                                    R"("threads": 30)");
    const std::string copy = pass("compute", "copy",
                                  "ByteAddressBuffer count; RWByteAddressBuffer groups; [numthreads(1, 1, 1)] void "
                                  "main() { groups.Store3(4, uint3(count.Load(0) - 1, 1, 1)); }",
                                  R"("threads": 1)");
    const auto consume = [&](std::string_view work) {
        return pass("compute", "consume", R"(ConsumeStructuredBuffer<uint> list; RWByteAddressBuffer sum;
            [numthreads(1, 1, 1)] void main() { uint old; sum.InterlockedAdd(0, list.Consume(), old); })",
                    work);
    };
    const std::string_view buffers =
        R"("sum": {"type": "buffer", "bytes": 4}, "groups": {"type": "buffer", "bytes": 16}, "count": {"type": "buffer", "bytes": 4})";
    const std::string counted =
        format_text(R"({}, "list": {{"type": "buffer", "bytes": 120, "counter": "count"}})", buffers);
    const std::string drain = consume(R"("groups": 10)");
    SKIP_WITHOUT_SHADER_MODEL_6();
    EXPECT_EQ(integers("count", append, counted), std::vector<uint32_t>{10});
    EXPECT_EQ(
        integers("count", all_of({append, copy, consume(R"("indirect": {"of": "groups", "offset": 4})")}), counted),
        std::vector<uint32_t>{1});
    // The hidden counter starts at 0 in each frame.
    EXPECT_EQ(integers("sum", all_of({append, drain}),
                       format_text(R"({}, "list": {{"type": "buffer", "bytes": 120, "persist": false}})", buffers)),
              std::vector<uint32_t>{135});
}

TEST_F(Resources, AnIndirectDispatchTakesItsGroupsFromABuffer) {
    const auto count = [&](int offset) {
        return pass(
            "compute", "count",
            "RWByteAddressBuffer sum; [numthreads(2, 1, 1)] void main() { uint old; sum.InterlockedAdd(0, 1, old); }",
            format_text(R"("indirect": {{"of": "groups", "offset": {}}})", offset));
    };
    const std::string_view buffers =
        R"("sum": {"type": "buffer", "bytes": 4}, "groups": {"type": "buffer", "integers": [9, 3, 5, 7]})";
    EXPECT_EQ(integers("sum", count(4), buffers), std::vector<uint32_t>{2 * 3 * 5 * 7});
    EXPECT_TRUE(refuses_result(count(8), buffers, {"needs 12 bytes"}));
}

TEST_F(Resources, AResourceArrayTakesAListAndReadsZerosPastIt) {
    SKIP_WITHOUT_DXIL(); // the built-in compiler has no unbounded arrays
    as_dxil = true;
    const std::string scene =
        reader("Texture2D<float> some[3] : register(t0); Texture2D<float> all[] : register(t0, space1); uint one;",
               "float4(some[0].Load(0), some[one].Load(0), some[one + 1].Load(0), all[one + 1].Load(0))",
               R"("constants": {"one": 1}, "resources": {"some": ["a", "b"], "t0,space1": ["b", "b", "a"]})");
    const std::string_view targets = R"("a": {"type": "target", "clear": 2}, "b": {"type": "target", "clear": 3})";
    SKIP_WITHOUT_SHADER_MODEL_6();
    if (test_renderer().capabilities().resource_arrays)
        EXPECT_EQ(result(scene, targets), glm::vec4(2, 3, 0, 2));
    else
        EXPECT_TRUE(refuses_result(scene, targets, {"resource arrays", test_renderer().adapter().name}));
}

TEST_F(Resources, AnArrayWithFixedIndicesTakesAListToo) {
    const std::string scene =
        reader("Texture2D<float> some[4];", "float4(some[2].Load(0), some[1].Load(0), some[3].Load(0), 0)",
               R"("resources": {"some": ["a", "a", "b"]})");
    const std::string_view targets = R"("a": {"type": "target", "clear": 2}, "b": {"type": "target", "clear": 3})";
    EXPECT_EQ(result(scene, targets), glm::vec4(3, 2, 0, 0));
    SKIP_WITHOUT_FXC();
    const UsingFxc fxc;
    EXPECT_EQ(result(scene, targets), glm::vec4(3, 2, 0, 0));
}

TEST_F(Resources, IntegersAreGatheredWhateverTheFilter) {
    if (os::system_name() != "linux") GTEST_SKIP() << "Wine hides its lavapipe";
    const auto gathering = [&](std::string_view value, std::string_view more = R"("samplers": {})") {
        return reader("Texture2D<uint> whole; Texture2D<float> real; SamplerState s;", value, more);
    };
    const std::string_view targets =
        R"("whole": {"type": "target", "format": "r32u", "clear": 7}, "real": {"type": "target", "clear": 2})";
    const std::string_view both = "whole.Gather(s, 0.5) + real.SampleLevel(s, 0.5, 0)";
    for (const bool is_dxil : {false, true}) {
        as_dxil = is_dxil;
        EXPECT_EQ(result(gathering("whole.Gather(s, 0.5)"), targets), glm::vec4(7));
        EXPECT_EQ(
            result(gathering(both, R"("samplers": {"s": {"filter": "nearest", "mip_filter": "nearest"}})"), targets),
            glm::vec4(9));
        if (test_device_settings().adapter == "warp") {
            EXPECT_TRUE(refuses_result(gathering(both), targets, {"'s' gathers integers"}));
        }
        SKIP_WITHOUT_DXIL();
    }
}

TEST_F(Resources, AComparisonSamplerFiltersItsResults) {
    const auto lit = [&](std::string_view sampler) {
        const std::string depths = pass(
            "fullscreen", "depths", "float main(float4 p : SV_Position) : SV_Depth { return p.x < 1 ? 0.25 : 0.75; }",
            R"("depth": "map")");
        return result(
            all_of({depths, reader("Texture2D<float> map; SamplerComparisonState s;",
                                   "float4(map.SampleCmpLevelZero(s, float2(0.375, 0.5), 0.5), "
                                   "map.SampleCmpLevelZero(s, float2(-1, 0.5), 0.5), 0, 0)",
                                   format_text(R"("samplers": {{"s": {{"wrap": "border", "wrap_v": "clamp", {}}}}})",
                                               sampler))}),
            R"("map": {"type": "target", "format": "d32f", "size": [2, 2]})");
    };
    EXPECT_TRUE(is_close(lit(R"("border": "white")"), {0.25, 1, 0, 0}, 0.01F));
    EXPECT_TRUE(is_close(lit(R"("compare": "greater", "border": "black")"), {0.75, 1, 0, 0}, 0.01F));
}

TEST_F(Resources, PreviousHoldsTheLastFramesTarget) {
    const std::string blend = pass("fullscreen", "blend",
                                   "Texture2D history; uint frame; float4 main(float4 p : SV_Position) : SV_Target { "
                                   "return lerp(history[p.xy], frame, 0.5); }",
                                   R"("targets": ["t"], "resources": {"history": {"of": "t", "previous": true}})");
    // From 8: 4, 2.5, 2.25, 2.625.
    EXPECT_EQ(
        values_of<float>(output("t", blend, R"("t": {"type": "target", "format": "r32f", "size": [1, 1], "clear": 8})",
                                {{"frames", "4"}}, 3)),
        std::vector<float>{2.625});
}

TEST_F(Resources, RegistersBindAsNamesDo) {
    write("numbers.bin", std::string_view("\0\0\x80\x3F\0\0\0\x40\0\0\0\0\0\0\0\0", 16));
    const std::string_view code = "cbuffer C : register(b2) { float2 scale; } Buffer<float> values : register(t3); "
                                  "Texture2D unused : register(t4);";
    EXPECT_EQ(
        result(reader(
            code, "float4(scale, values[0], values[1])",
            R"("resources": {"b2": {"type": "buffer", "file": "numbers.bin"}, "t3, space0": {"type": "buffer", "floats": [3, 4]},
                                             "t4": {"type": "checker"}})")),
        glm::vec4(1, 2, 3, 4));
    EXPECT_TRUE(refuses_result(reader(code, "scale.x", R"("resources": {"b2": {"type": "buffer", "bytes": 4}})"), "",
                               {"at least 16 bytes"}));
    EXPECT_TRUE(refuses_result(reader(code, "values[0]"), "", {"'values'", "as 't3'"}));
}

TEST_F(Resources, TheScenesLightIsBoundUnderAnyNameUnlessAComponentHasItsId) {
    const std::string scene =
        all_of({unlit(R"("color": [4, 0.5, 2])"),
                reader("Texture2D light;", "light.Load(int3(4, 4, 0))", R"("resources": {"t0": "scene_hdr"})")});
    EXPECT_EQ(result(scene), glm::vec4(4, 0.5, 2, 1));
    EXPECT_EQ(result(scene, R"("scene_hdr": {"type": "target", "clear": 7})"), glm::vec4(7));
}

TEST_F(Resources, ATypedBufferHasTheFormatThatItIsGiven) {
    EXPECT_EQ(result(reader("Buffer<float2> b;", "float4(b[0], b[1])"),
                     R"("b": {"type": "buffer", "format": "rg16f", "integers": [3221240832, 14336]})"),
              glm::vec4(1, -2, 0.5, 0));
}

TEST_F(Resources, AShortColourKeepsItsAlpha) {
    EXPECT_EQ(result(reader("float4 tint;", "tint", R"("constants": {"tint": "#F003"})")), glm::vec4(1, 0, 0, 0.2F));
}

TEST_F(Resources, ConstantsAreSharedReadFromAFileAndChangeWithTime) {
    write("tuning.json", R"({"a": 1, "b": 2, "c": 3, "elsewhere": 9})");
    const std::string shared =
        R"({"type": "constants", "file": "tuning.json", "values": {"b": 20, "d": {"times": [1, 3], "values": [10, 30]}}})";
    const std::string scene =
        all_of({shared, reader("float a, b, c, d;", "float4(a, b, c, d)", R"("constants": {"c": 300})")});
    EXPECT_EQ(result(scene, "", {{"time", "1.5"}}), glm::vec4(1, 20, 300, 15));
    EXPECT_EQ(result(scene, "", {{"time", "0"}}).w, 10);
    EXPECT_EQ(result(scene, "", {{"time", "9"}}).w, 30);
}

TEST_F(Resources, AStructuredOutputShowsItsFields) {
    const std::string write = pass("compute", "write",
                                   "struct Particle { float2 at; int age; }; RWStructuredBuffer<Particle> p; "
                                   "[numthreads(1, 1, 1)] void main() { p[0].age = -1; }",
                                   R"("threads": 1)");
    EXPECT_EQ(output("p", write, R"("p": {"type": "buffer", "bytes": 24})").channels,
              (std::vector<Pixels::Channel>{{"at.x"}, {"at.y"}, {"age", NumberType::int32}}));
}

TEST_F(Resources, AUavOnANormalisedTargetShouldSaySo) {
    const auto warnings_of = [&](std::string_view type) {
        const CapturedWarnings warnings;
        (void)render(pass("compute", "write",
                          format_text("RWTexture2D<{}> output; [numthreads(8, 8, 1)] void main(uint2 id : "
                                      "SV_DispatchThreadID) {{ output[id] = 1; }}",
                                      type)));
        return warnings.text;
    };
    EXPECT_TRUE(contains(warnings_of("float4"), "unorm float"));
    EXPECT_EQ(warnings_of("unorm float4"), "");
}

} // namespace
} // namespace frameproof
