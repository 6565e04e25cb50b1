#include "renderer/gpu/rules.h"

#include "renderer/gpu/test_device.h"

namespace frameproof::gpu {
namespace {

using RulesOnDevice = OnDevice;

SharedShader shader_with(ShaderStage stage, size_t constant_buffers, size_t textures = 0, size_t samplers = 0) {
    return std::make_shared<Shader>(Shader{.stage = stage,
                                           .constant_buffers = std::vector<ConstantBufferLayout>(constant_buffers),
                                           .resources = std::vector(textures, ShaderSlot{.type = D3D_SIT_TEXTURE}),
                                           .samplers = std::vector(samplers, ShaderSlot{.type = D3D_SIT_SAMPLER})});
}

TEST(Rules, CopiesAreAligned) {
    const auto copy = [](uint64_t offset, UINT pitch) { check_footprint({offset, {.RowPitch = pitch}}, "copy"); };
    EXPECT_NO_THROW(copy(512, 256));
    EXPECT_TRUE(breaks_rule("multiple of 256", [&] { copy(512, 128); }));
    EXPECT_TRUE(breaks_rule("multiple of 512", [&] { copy(256, 256); }));
}

TEST(Rules, ARootSignatureHolds64Words) {
    const auto check = [](size_t textures) {
        check_program(std::vector{shader_with(ShaderStage::vertex, 16), shader_with(ShaderStage::pixel, 16, textures)},
                      "big.hlsl");
    };
    EXPECT_NO_THROW(check(0));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"big.hlsl", "65 DWORDs"}, [&] { check(1); }));
}

TEST(Rules, AStageStaysWithinBindingTier1) {
    const auto check = [](size_t textures, size_t samplers) {
        check_program(std::vector{shader_with(ShaderStage::compute, 0, textures, samplers)}, "big.hlsl");
    };
    EXPECT_NO_THROW(check(128, 16));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"129 textures"}, [&] { check(129, 16); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"17 samplers"}, [&] { check(128, 17); }));
}

TEST(Rules, WritableResourcesAndUnboundedArraysStayWithinTheirTier) {
    const auto check = [](int tier, D3D_SHADER_INPUT_TYPE type, uint32_t in_each_stage) {
        const std::vector slots{ShaderSlot{.name = "maps", .type = type, .count = in_each_stage}};
        check_program(std::vector<SharedShader>{std::make_shared<Shader>(
                                                    Shader{.stage = ShaderStage::vertex, .resources = slots}),
                                                std::make_shared<Shader>(Shader{.resources = slots})},
                      "pair", tier);
    };
    EXPECT_NO_THROW(check(2, D3D_SIT_UAV_RWTYPED, 32));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"66 writable"}, [&] { check(2, D3D_SIT_UAV_RWTYPED, 33); }));
    EXPECT_NO_THROW(check(3, D3D_SIT_UAV_RWTYPED, 33));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"size for the array 'maps'"}, [&] { check(1, D3D_SIT_TEXTURE, 0); }));
    EXPECT_NO_THROW(check(2, D3D_SIT_TEXTURE, 0));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"tier 2"}, [&] { check(2, D3D_SIT_UAV_RWTYPED, 0); }));
    EXPECT_NO_THROW(check(3, D3D_SIT_UAV_RWTYPED, 0));
}

TEST(Rules, StagesLinkByRegisterAndNotByName) {
    const SharedShader vertex = compile(R"(
        void main(out float4 position : SV_Position, out float4 a : A, out float4 b : B) { position = a = b = 1; })",
                                        "vs_5_0");
    const auto link = [&](const std::string& inputs) {
        const std::string pixel = "float4 main(float4 p : SV_Position, " + inputs + ") : SV_Target { return a + b; }";
        check_program(std::vector{vertex, compile(pixel, "ps_5_0")}, "pair");
    };
    EXPECT_NO_THROW(link("float4 a : A, float4 b : B"));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"laid out differently"}, [&] { link("float4 b : B, float4 a : A"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"c0", "does not write"}, [&] { link("float4 a : A, float4 b : C"); }));
}

TEST(Rules, APipelineIsAllDxbcOrAllDxil) {
    const auto check = [](uint32_t vertex, uint32_t pixel) {
        check_program(
            std::vector<SharedShader>{std::make_shared<Shader>(Shader{.stage = ShaderStage::vertex, .model = vertex}),
                                      std::make_shared<Shader>(Shader{.model = pixel})},
            "pair");
    };
    EXPECT_NO_THROW(check(0x50, 0x51));
    EXPECT_NO_THROW(check(0x60, 0x62));
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"vertex shader is model 5.1", "cannot mix"}, [&] { check(0x51, 0x60); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"pixel shader is model 5.0"}, [&] { check(0x60, 0x50); }));
}

TEST(Rules, ADeviceTellsNoHigherModelThanItIsAskedFor) {
    const auto highest = [](int of_runtime, int of_device) {
        return highest_shader_model([&](int asked) { return asked > of_runtime ? 0 : std::min(asked, of_device); });
    };
    EXPECT_EQ(highest(0x69, 0x69), 69);
    EXPECT_EQ(highest(0x68, 0x69), 68);
    EXPECT_EQ(highest(0x69, 0x62), 62);
    EXPECT_EQ(highest(0x51, 0x51), 51);
}

TEST_F(RulesOnDevice, OnlyAComparisonFilterTakesAComparison) {
    constexpr auto wrap = D3D12_TEXTURE_ADDRESS_MODE_WRAP;
    D3D12_SAMPLER_DESC sampler{D3D12_FILTER_MIN_MAG_MIP_POINT,  wrap, wrap, wrap, 0, 1,
                               D3D12_COMPARISON_FUNC_LESS_EQUAL};
    EXPECT_TRUE(breaks_rule("comparison filter", [&] { descriptors.sampler_table({&sampler, 1}); }));
    sampler.Filter = D3D12_FILTER_COMPARISON_MIN_MAG_MIP_POINT;
    EXPECT_NO_THROW(descriptors.sampler_table({&sampler, 1}));
}

TEST_F(RulesOnDevice, ABufferIsInAStateForAllItsUses) {
    Buffer buffer(device, "both", 16, Buffer::Use::gpu_write);
    list.read(buffer);
    list.use(BufferView{&buffer});
    EXPECT_NE(buffer.tracked().states[0] & D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER, 0);
    list.use(BufferView{.buffer = &buffer, .writable = true});
    EXPECT_TRUE(breaks_rule("every use", [&] { list.draw(3, 1, 0, 0); }));
}

TEST_F(RulesOnDevice, ConstantsLieAtMultiplesOf256) {
    for (const uint64_t size : {0U, 1U, 255U, 513U, 300'000U, 4U})
        EXPECT_NO_THROW(check_constant_address(list.upload().allocate(size).address));
    EXPECT_TRUE(breaks_rule("256", [&] { check_constant_address(list.upload().allocate(32).address + 16); }));
}

TEST_F(RulesOnDevice, AHeapHolds2048SamplersAndEqualTablesAreShared) {
    EXPECT_TRUE(
        breaks_rule("2,048", [&] { const DescriptorHeap heap(device, D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, 2049); }));
    const auto table = [&](int number) {
        constexpr auto wrap = D3D12_TEXTURE_ADDRESS_MODE_WRAP;
        const D3D12_SAMPLER_DESC sampler{.AddressU = wrap,
                                         .AddressV = wrap,
                                         .AddressW = wrap,
                                         .ComparisonFunc = D3D12_COMPARISON_FUNC_NEVER,
                                         .MaxLOD = static_cast<float>(number)};
        return descriptors.sampler_table(std::vector(16, sampler)).ptr;
    };
    const UINT64 first = table(0);
    for (int number = 1; number < 2048 / 16; ++number) EXPECT_NE(table(number), first);
    EXPECT_EQ(table(0), first);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"more descriptors"}, [&] { table(999); }));
}

TEST_F(RulesOnDevice, AnSrgbTextureHasNoUnorderedView) {
    TextureDesc desc{.size = {4, 4}, .format = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB};
    Texture colours(device, "colours", desc);
    const View writable = TextureView{.texture = &colours, .writable = true};
    EXPECT_TRUE(breaks_rule("colours", [&] { descriptors.add_view(writable); }));
    desc.unordered_access = true;
    EXPECT_TRUE(breaks_rule("sRGB", [&] { const Texture texture(device, "colours", desc); }));
}

TEST_F(RulesOnDevice, SampledDepthIsTypelessWithAFloatView) {
    Texture depth(device, "depth", {.size = {2, 1}, .format = DXGI_FORMAT_D32_FLOAT});
    EXPECT_EQ(depth.desc().Format, DXGI_FORMAT_R32_TYPELESS);
    EXPECT_EQ(depth.format().sampled_as, DXGI_FORMAT_R32_FLOAT);

    Buffer result(device, "result", 4, Buffer::Use::gpu_write);
    list.clear(descriptors.target_view(depth));
    bind_compute(R"(Texture2D<float> depth; RWByteAddressBuffer result;
                    [numthreads(1, 1, 1)] void main() { result.Store(0, uint(100 * depth.Load(int3(1, 0, 0)))); })",
                 {{"depth", TextureView{&depth}}, {"result", BufferView{.buffer = &result, .writable = true}}});
    list.dispatch(1, 1, 1);
    EXPECT_EQ(read(result), std::vector{100U});
}

TEST_F(RulesOnDevice, DepthAndIntegerFormatsDoNotResolve) {
    for (const DXGI_FORMAT format : {DXGI_FORMAT_D32_FLOAT, DXGI_FORMAT_R32_UINT}) {
        Texture texture(device, "ids", {.size = {4, 4}, .format = format});
        EXPECT_TRUE(breaks_rule("do not resolve", [&] { list.resolve(texture, texture); }));
    }
}

TEST_F(RulesOnDevice, AResolveKeepsItsFormat) {
    Texture samples(device, "samples", {.size = {4, 4}, .samples = 4, .render_target = true});
    Texture encoded(device, "encoded", {.size = {4, 4}, .format = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB});
    EXPECT_TRUE(breaks_rule("one format", [&] { list.resolve(samples, encoded); }));
}

TEST_F(RulesOnDevice, ADispatchHasAtMost65535GroupsEachWay) {
    EXPECT_TRUE(breaks_rule("65,535", [&] { list.dispatch(1, 65536, 1); }));
}

TEST_F(RulesOnDevice, APipelineHasWhatItsShaderAndTestsNeed) {
    const auto program = pipelines.program(
        {compile("float4 main(float4 p : POSITION, float2 unread : UV) : SV_Position { return p; }", "vs_5_0")},
        "mesh");
    GraphicsState state;
    state.depth_stencil.DepthEnable = TRUE;
    state.inputs = {{"POSITION", 0, DXGI_FORMAT_R32G32B32A32_FLOAT}};
    EXPECT_TRUE(breaks_rule("input layout", [&] { pipelines.graphics(program, state, "mesh"); }));
    state.inputs.push_back({"UV", 0, DXGI_FORMAT_R32G32_FLOAT, 0, 16});
    EXPECT_TRUE(breaks_rule("depth buffer", [&] { pipelines.graphics(program, state, "mesh"); }));
    state.depth_format = DXGI_FORMAT_D32_FLOAT;
    EXPECT_NE(pipelines.graphics(program, state, "mesh").Get(), nullptr);
}

} // namespace
} // namespace frameproof::gpu
