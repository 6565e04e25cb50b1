#include "renderer/compiler/device_support.h"
#include "renderer/compiler/fullscreen_dxil.h"
#include "renderer/compiler/shader_description.h"
#include "renderer/d3d/hlsl_compiler.h"
#include "renderer/load/container/test_scenes.h"
#include "renderer/os/system.h"
#include "renderer/testing/dxil.h"

namespace frameproof {
namespace {

/// Precompiled DXIL, which needs no compiler.
class Dxil : public ShaderRendering {
    void SetUp() override {
        SKIP_WITHOUT_DXIL();
        as_dxil = true;
    }
};

TEST_F(Dxil, ReflectionFollowsThePackingRules) {
    const Shader shader = Shader::reflect(dxil_of(R"(
        struct Lamp { float3 colour; uint kind; float2 size; };
        cbuffer Settings : register(b2, space1) { float2 first; float3 straddler; row_major float2x3 by_rows; Lamp lamps[2]; };
        Texture2D<uint2> maps[] : register(t3, space4);
        AppendStructuredBuffer<Lamp> kept : register(u1);
        [numthreads(8, 4, 2)] void main() {
            if (maps[first.x].Load(0).y > straddler.x + by_rows[1].z) kept.Append(lamps[1]);
        })"),
                                          "a.dxil");
    std::string listing;
    const auto list = [&](const std::vector<ShaderConstant>& constants) {
        for (const ShaderConstant& constant : constants)
            listing += format_text("{} {} {}; ", hlsl_type(constant), constant.name, constant.offset);
    };
    list(shader.constant_buffers.at(0).constants);
    for (const ShaderSlot& slot : shader.resources) {
        listing += format_text("{} {} x{} {}; ", hlsl_type(slot), slot.name, slot.count, slot.register_name());
        list(slot.members);
    }
    EXPECT_EQ(listing, "float2 first 0; float3 straddler 16; float2x3 by_rows 32; "
                       "float3 lamps[0].colour 64; uint lamps[0].kind 76; float2 lamps[0].size 80; "
                       "float3 lamps[1].colour 96; uint lamps[1].kind 108; float2 lamps[1].size 112; "
                       "Texture2D<uint2> maps x0 t3,space4; "
                       "AppendStructuredBuffer kept x1 u1; float3 colour 0; uint kind 12; float2 size 16; ");
    EXPECT_EQ(shader.group_size, (std::array{8U, 4U, 2U}));
}

TEST_F(Dxil, WithoutNamesItIsBoundByRegister) {
    write("stripped.cso", dxil_of(R"(
        cbuffer C : register(b1) { float4 scale; };
        RWStructuredBuffer<float4> sums : register(u3, space1);
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { sums[0] = scale * WaveActiveSum(i); })",
                                  "6.2", {"-Qstrip_reflect"}));
    SKIP_WITHOUT_SHADER_MODEL_6();
    EXPECT_EQ(result(R"({"type": "compute_pass", "shader": "stripped.cso", "threads": 4,
                         "resources": {"u3,space1": "result", "b1": {"type": "buffer", "floats": [1, 2, 3, 4]}}})"),
              glm::vec4(6, 12, 18, 24));
}

TEST_F(Dxil, AStaticSamplerIsHonoured) {
    const std::string scene = pass("compute", "sample", R"x(
        Texture2D<float> map : register(t0); SamplerState fixed : register(s0); RWStructuredBuffer<float4> result : register(u0);
        [RootSignature("DescriptorTable(SRV(t0), UAV(u0)), StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_POINT,"
                       "addressU = TEXTURE_ADDRESS_BORDER, borderColor = STATIC_BORDER_COLOR_OPAQUE_WHITE)")]
        [numthreads(1, 1, 1)] void main() {
            result[0] = float4(map.SampleLevel(fixed, float2(0.5, 2.5), 0), map.SampleLevel(fixed, float2(2.5, 0.5), 0), 0, 0);
        })x",
                                   R"("threads": 1)");
    SKIP_WITHOUT_SHADER_MODEL_6();
    EXPECT_EQ(result(scene, R"("map": {"type": "target", "clear": 0.25})"), glm::vec4(0.25, 1, 0, 0));
}

TEST_F(Dxil, WhatADeviceLacksIsNamed) {
    const auto needs = [](std::string_view value, std::string_view feature, const std::string& model = "6.0",
                          const std::vector<std::string>& options = {}) {
        const Shader shader =
            Shader::reflect(dxil_of(format_text("Texture2D maps[2]; RWTexture2D<float4> written; float f;"
                                                "float4 load(Texture2D map) {{ return map.Load(0); }}"
                                                "float4 main(uint i : I) : SV_Target {{ return {}; }}",
                                                value),
                                    model, options),
                            "a.dxil");
        return fails_with(ExitCode::bad_input, {feature, "Old Card"}, [&] {
            check_device_support(shader, {.shader_model = 62, .resource_arrays = false}, {.name = "Old Card"});
        });
    };
    EXPECT_TRUE(needs("WaveActiveSum(i)", "wave operations"));
    EXPECT_TRUE(needs("uint(uint64_t(i) * i >> 32)", "64-bit integers"));
    EXPECT_TRUE(needs("float(double(f) * double(f) + 0.1L)", "doubles"));
    EXPECT_TRUE(needs("float16_t(f) * float16_t(i)", "16-bit types", "6.2", {"-enable-16bit-types"}));
    EXPECT_TRUE(needs("written[uint2(i, i)]", "typed UAV loads"));
    EXPECT_TRUE(needs("maps[i].Load(0)", "resource arrays ('maps')"));
    EXPECT_TRUE(needs("i", "shader model 6.3", "6.3"));
    EXPECT_TRUE(needs("i", "shader model 6.9", "6.9"));
    EXPECT_TRUE(needs("load(ResourceDescriptorHeap[i])", "ResourceDescriptorHeap", "6.6"));
}

// vkd3d checks the hash, whose padding depends on the length.
TEST(FullscreenDxil, IsSoundForASemanticOfAnyLength) {
    for (std::string semantic = "u"; semantic.size() <= 64; semantic += 'v') {
        const Shader shader =
            Shader::reflect(fullscreen_dxil({.semantic = semantic, .semantic_index = 3, .mask = 7}), "a");
        EXPECT_EQ(d3d::bytecode_fault(shader.bytecode), "") << semantic;
        const SignatureElement& uv = shader.outputs.at(0);
        EXPECT_EQ(std::tie(uv.semantic, uv.semantic_index, uv.mask), std::tuple(semantic, 3U, 7U));
    }
}

TEST_F(Dxil, SixtyFourBitValuesInBuffersAreRightOrRefused) {
    SKIP_WITHOUT_SHADER_MODEL_6();
    for (const char* type : {"uint64_t2", "double2"}) {
        const auto swapped = [&](const char* model, const std::vector<std::string>& options = {}) {
            write(
                "a.dxil",
                dxil_of(format_text("RWStructuredBuffer<{}> o; [numthreads(1, 1, 1)] void main() {{ o[0] = o[0].yx; }}",
                                    type),
                        model, options));
            return values_of<uint32_t>(
                output("o", R"({"type": "compute_pass", "shader": "a.dxil", "threads": 1, "resources": {"u0": "o"}})",
                       R"("o": {"type": "buffer", "integers": [10000001, 10000002, 10000003, 10000004]})"));
        };
        EXPECT_EQ(swapped("6.2"), (std::vector{10000003U, 10000004U, 10000001U, 10000002U}));
        if (os::system_name() != "linux") continue;
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"64-bit values", "6.2"}, [&] { swapped("6.3"); }));
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"64-bit values"}, [&] { swapped("6.3", {"-Qstrip_reflect"}); }));
    }
}

TEST_F(Dxil, Vkd3dTakesItUnsignedAndNamesAnOperationThatItLacks) {
    std::string plain =
        dxil_of("RWStructuredBuffer<float4> result; [numthreads(1, 1, 1)] void main() { result[0] = 7; }");
    const std::string newer = dxil_of("RWStructuredBuffer<uint4> result; [numthreads(1, 1, 1)] void main() {"
                                      "uint4 v = result[0]; result[0] = dot4add_u8packed(v.x, v.y, v.z); }",
                                      "6.4");
    if (os::system_name() != "linux") GTEST_SKIP() << "only for vkd3d";
    const std::string_view scene = R"({"type": "compute_pass", "shader": "a.dxil", "threads": 1})";
    write("a.dxil", plain.replace(4, 16, 16, '\0'));
    EXPECT_EQ(result(scene), glm::vec4(7));
    write("a.dxil", plain.replace(4, 1, "x"));
    EXPECT_TRUE(refuses_result(scene, "", {"a.dxil", "does not match its hash"}));
    write("a.dxil", newer);
    EXPECT_TRUE(refuses_result(scene, "", {"a.dxil", "dot4Add", "vkd3d"}));
}

} // namespace
} // namespace frameproof
