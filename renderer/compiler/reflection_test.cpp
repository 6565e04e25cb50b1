#include "renderer/compiler/shader.h"

#include "renderer/gpu/test_device.h"

namespace frameproof::gpu {
namespace {

constexpr std::string_view reflected_source = R"(
    struct Lamp { float3 colour; float power; };
    cbuffer Settings : register(b2) {
        float2 first;
        float3 straddler;
        float packed;
        float weights[2];
        row_major float2x3 by_rows;
        column_major float2x3 by_columns;
        Lamp lamps[2];
        int unread;
    };
    Texture2D<float2> flow : register(t3);
    Buffer<uint> points : register(t4);
    SamplerState smooth : register(s1);
    RWTexture2D<float> result : register(u0);
    [numthreads(8, 4, 2)] void main(uint3 id : SV_DispatchThreadID) {
        result[id.xy] = flow.SampleLevel(smooth, first, 0).x + points.Load(0) + straddler.x + packed + weights[1] +
                        by_rows[1].z + by_columns[1].z + lamps[1].power;
    })";

template <typename Item>
Item named(const std::vector<Item>& items, std::string_view name) {
    for (const Item& item : items)
        if (item.name == name) return item;
    throw std::runtime_error("nothing is named " + std::string(name));
}

// The offsets follow from HLSL's packing rules for constant variables.
TEST(Reflection, ConstantsDoNotStraddle16Bytes) {
    const ConstantBufferLayout buffer = compile(reflected_source, "cs_5_0")->constant_buffers.at(0);
    const auto offset = [&](std::string_view name, uint32_t scalar) {
        return named(buffer.constants, name).offset_of(scalar);
    };
    EXPECT_EQ(buffer.slot.index, 2U);
    EXPECT_EQ(offset("first", 1), 4U);
    EXPECT_EQ(offset("straddler", 0), 16U);
    EXPECT_EQ(offset("packed", 0), 28U);
    EXPECT_EQ(offset("weights", 1), 48U);
    EXPECT_EQ(offset("by_rows", 5), 64U + 16 + 8);
    EXPECT_EQ(offset("by_columns", 5), 96U + 32 + 4);
    EXPECT_EQ(offset("lamps[1].power", 0), 144U + 16 + 12);
    EXPECT_EQ(buffer.initial_bytes.size(), 192U);
    EXPECT_TRUE(named(buffer.constants, "packed").needs_value);
    EXPECT_FALSE(named(buffer.constants, "unread").needs_value);
}

TEST(Reflection, ListsResourcesAndTheGroupSize) {
    const SharedShader shader = compile(reflected_source, "cs_5_0");
    EXPECT_EQ(shader->stage, ShaderStage::compute);
    EXPECT_EQ(shader->group_size, (std::array{8U, 4U, 2U}));
    EXPECT_EQ(named(shader->samplers, "smooth").index, 1U);
    EXPECT_EQ(named(shader->resources, "points").dimension, D3D_SRV_DIMENSION_BUFFER);
    EXPECT_TRUE(named(shader->resources, "result").is_writable());
    const ShaderSlot flow = named(shader->resources, "flow");
    EXPECT_EQ(flow.index, 3U);
    EXPECT_EQ(flow.components, 2U);
    EXPECT_EQ(flow.dimension, D3D_SRV_DIMENSION_TEXTURE2D);
    EXPECT_FALSE(flow.is_writable());
}

TEST(Reflection, ListsSignatures) {
    const SharedShader shader =
        compile("float4 main(float4 p : SV_Position, float2 uv : TexCoord3) : SV_Target { return uv.xyxy; }", "ps_5_0");
    ASSERT_EQ(shader->inputs.size(), 2U);
    EXPECT_TRUE(shader->inputs[0].is_system_value());
    EXPECT_EQ(shader->inputs[1].semantic, "texcoord");
    EXPECT_EQ(shader->inputs[1].semantic_index, 3U);
    EXPECT_EQ(shader->inputs[1].register_index, 1U);
    EXPECT_EQ(shader->inputs[1].mask, 0b11U);
    EXPECT_EQ(shader->outputs.at(0).semantic, "sv_target");
}

TEST(Reflection, RefusesBytecodeCutAtAnyLength) {
    const std::string bytecode = compile(reflected_source, "cs_5_0")->bytecode;
    for (size_t length = 0; length < bytecode.size(); length += 7)
        ASSERT_TRUE(fails_with(ExitCode::bad_input, {"cut.cso", "damaged or cut short"},
                               [&] { Shader::reflect(bytecode.substr(0, length), "cut.cso"); }));
}

TEST(Reflection, AnyDamagedByteIsRefusedByNameOrLeavesConstantsInsideTheirBuffer) {
    const std::string bytecode = compile(reflected_source, "cs_5_0")->bytecode;
    for (size_t trial = 0; trial < 2 * bytecode.size(); ++trial) {
        std::string damaged = bytecode;
        damaged[trial / 2] = trial % 2 == 0 ? '\xFF' : '\0';
        try {
            for (const ConstantBufferLayout& buffer : Shader::reflect(damaged, "bad.cso").constant_buffers)
                for (const ShaderConstant& constant : buffer.constants)
                    ASSERT_LE(constant.offset_of(constant.scalar_count() - 1) + 4, buffer.initial_bytes.size());
        } catch (const InputError& error) {
            ASSERT_TRUE(contains(error.what(), "bad.cso"));
        }
    }
}

TEST(Reflection, WithoutNamesTheCodeTellsTheRegisters) {
    for (const char* profile : {"cs_5_0", "cs_5_1"}) {
        std::string bytecode = compile(reflected_source, profile)->bytecode;
        const Shader shader = Shader::reflect(bytecode.replace(bytecode.find("RDEF"), 4, "PRIV"), "a.cso");
        EXPECT_EQ(shader.constant_buffers.at(0).slot.name, "b2");
        EXPECT_GE(shader.constant_buffers.at(0).initial_bytes.size(), 176U);
        EXPECT_EQ(named(shader.resources, "t3").dimension, D3D_SRV_DIMENSION_TEXTURE2D);
        EXPECT_EQ(named(shader.resources, "t4").return_type, D3D_RETURN_TYPE_UINT);
        EXPECT_EQ(named(shader.resources, "u0").type, D3D_SIT_UAV_RWTYPED);
        EXPECT_EQ(shader.samplers.at(0).name, "s1");
    }
}

} // namespace
} // namespace frameproof::gpu
