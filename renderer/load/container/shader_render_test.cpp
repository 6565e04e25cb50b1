#include "renderer/load/container/test_scenes.h"

#include "renderer/d3d/hlsl_compiler.h"

namespace frameproof {
namespace {

using UserShaders = ShaderRendering;

TEST_F(UserShaders, AMaterialsOutputIsLinearWithNoToneMapOrFog) {
    const std::string wall =
        custom("float4 pixel_main() : SV_Target { return float4(0.5, 0.25, LEVEL, 1); }", R"("defines": ["LEVEL=1"])");
    EXPECT_TRUE(is_near(centre(all_of({wall, R"({"type": "fog", "color": 0, "range": 1})"}), {{"tonemap", "aces"}}),
                        encoded(0.5, 0.25, 1)));
}

TEST_F(UserShaders, ConstantsAreLaidOutByReflection) {
    const std::string wall = custom(
        R"(
        struct Lamp { float power; float3 color; };
        cbuffer Mine { float2 pair; float3 tint; float steps[3]; Lamp lamps[2]; float2x3 table; int count; bool on; };
        float4 pixel_main() : SV_Target {
            return float4(pair.y * tint.z + steps[2], lamps[1].color.g * lamps[1].power, on ? table[1][0] * count : 0, 1);
        })",
        R"("constants": {"pair": [9, 0.5], "tint": "#0000FF", "steps": [9, 9, 0.125], "table": [[9, 9, 9], [0.1, 9, 9]],
            "lamps[0].power": 9, "lamps[0].color": [9, 9, 9], "lamps[1].power": 2, "lamps[1].color": [9, 0.2, 9],
            "count": 3, "on": true})");
    EXPECT_TRUE(is_near(centre(wall), encoded(0.625, 0.4, 0.3)));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"scene.json:", "constants.tin", "did you mean 'tint'?"}, [&] {
        (void)centre(custom("float4 tint; float4 pixel_main() : SV_Target { return tint; }",
                            R"("constants": {"tin": [1, 1, 1, 1]})"));
    }));
}

TEST_F(UserShaders, AutomaticConstantsArriveByName) {
    const std::string wall = custom(R"(
        float time; float2 resolution; float3 eye; float3 light_direction; float3 light_color; float3 ambient; float4x4 view;
        float4 pixel_main() : SV_Target {
            return float4(time * resolution.x / 650, -mul(view, float4(0, 0, 0, 1)).z * eye.z / 100,
                          -light_direction.y * light_color.b + ambient.r, 1);
        })");
    const std::string lights = R"({"type": "directional_light", "direction": [0, -3, -4], "intensity": 0.5},
                                  {"type": "ambient_light", "color": 0.1})";
    EXPECT_TRUE(is_near(centre(all_of({wall, lights}), {{"time", "2"}}), encoded(0.2, 0.25, 0.4)));
}

TEST_F(UserShaders, VerticesAndInstancesReachAMaterial) {
    write("inputs.hlsl", R"(float4x4 view_projection;
        struct Vertex { float3 p : POSITION; float3 n : NORMAL; float4 t : TANGENT; float2 uv : TEXCOORD0;
                        float4 x : WORLD0; float4 y : WORLD1; float4 z : WORLD2; };
        struct Pixel { float4 p : SV_Position; float3 color : COLOR; };
        Pixel vertex_main(Vertex v) {
            const float3 world = mul(float3x4(v.x, v.y, v.z), float4(v.p, 1));
            Pixel pixel = {mul(view_projection, float4(world, 1)), float3(v.uv.x * v.n.y, v.t.x / 4, 0.5 + world.x / 4)};
            return pixel;
        }
        float4 pixel_main(Pixel pixel) : SV_Target { return float4(pixel.color, 1); })");
    const double x = point_at(48, 32).x;
    const Image image = render(format_text(R"({{"type": "instances", "grid": [2, 1, 1], "spacing": {}, "of": {}}})",
                                           2 * x, quad(R"("type": "custom", "shader": "inputs.hlsl")", {0, 0, 0}, 1)));
    EXPECT_TRUE(is_near(image.at(16, 32), encoded(0.5, 0.25, 0.5 - x / 4)));
    EXPECT_TRUE(is_near(image.at(48, 32), encoded(0.5, 0.25, 0.5 + x / 4)));
}

TEST_F(UserShaders, TexturesAndSamplersAreBoundByName) {
    const std::string wall =
        custom(R"(Texture2D ramp; SamplerState ramp_sampler; SamplerState tiling;
        float4 pixel_main() : SV_Target {
            return float4(ramp.Sample(ramp_sampler, 1.25).r, ramp.Sample(tiling, 1.25).r, 0, 1);
        })",
               R"("resources": {"ramp": {"type": "gradient", "size": 2, "colors": [0.2, 0.6], "wrap": "clamp"}},
           "samplers": {"tiling": {"wrap": "repeat"}})");
    EXPECT_TRUE(is_near(centre(wall), encoded(0.6, 0.2, 0)));
}

TEST_F(UserShaders, ACompileErrorNamesTheUsersFileAndLine) {
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"material.hlsl", "4", "undeclared_name"}, [&] {
        (void)centre(custom("float4 pixel_main() : SV_Target {\n return undeclared_name; }"));
    }));
}

TEST_F(UserShaders, BytecodeIsAccepted) {
    const std::string source =
        format_text("{} float4 tint; float4 pixel_main() : SV_Target {{ return tint; }}", plain_vertex_shader);
    write("vertex.cso", d3d::compile_hlsl({source, "source", "vertex_main", "vs_5_0"}).bytecode);
    write("pixel.cso", d3d::compile_hlsl({source, "source", "pixel_main", "ps_5_0"}).bytecode);
    EXPECT_TRUE(is_near(centre(quad(R"("type": "custom", "shader": "pixel.cso", "vertex_shader": "vertex.cso",
                                       "constants": {"tint": "#4080C0FF"})")),
                        {0x40, 0x80, 0xC0, 255}));
}

TEST_F(UserShaders, PassesChainThroughTargetsAndBuffers) {
    const std::string passes = all_of(
        {pass("compute", "square", R"(StructuredBuffer<float> given; RWStructuredBuffer<float> made;
            [numthreads(2, 1, 1)] void main(uint3 id : SV_DispatchThreadID) { made[id.x] = given[id.x] * given[id.x]; })",
              R"("threads": 4, "resources": {"given": {"type": "buffer", "floats": [1, 2, 3, 4]}, "made": "squares"})"),
         pass("fullscreen", "spread", R"(StructuredBuffer<float> values;
            void main(float4 p : SV_Position, out float4 a : SV_Target0, out float4 b : SV_Target1) {
                a = values[uint(p.x) % 4];
                b = floor(p.y);
            })",
              R"("targets": ["columns", "rows"], "resources": {"values": "squares"})"),
         pass("compute", "sum", R"(Texture2D<float4> a; Texture2D<float> b; RWTexture2D<float> total;
            [numthreads(8, 8, 1)] void main(uint3 id : SV_DispatchThreadID) { total[id.xy] = a[id.xy].r + b[id.xy]; })",
              R"("resources": {"a": "columns", "b": "rows", "total": "sums"})"),
         pass("fullscreen", "show", R"(Texture2D<float> total;
            float4 main(float4 p : SV_Position) : SV_Target { return float4(total[uint2(p.xy)] / 255, 0, 0, 1); })",
              R"("resources": {"total": "sums"})")});
    const Image image = render(passes, {}, R"("squares": {"type": "buffer", "bytes": 16}, "columns": {"type": "target"},
        "rows": {"type": "target", "format": "r32f"}, "sums": {"type": "target", "format": "r32f"})");
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x) ASSERT_EQ(image.at(x, y).r, (x % 4 + 1) * (x % 4 + 1) + y) << x << ", " << y;
}

TEST_F(UserShaders, APassAfterTheSceneReadsItsColourAndDepth) {
    const std::string inspect =
        pass("fullscreen", "inspect", R"(Texture2D scene; Texture2D scene_linear; Texture2D<float> z;
        float4 main(float4 p : SV_Position) : SV_Target {
            return float4(1 - scene[uint2(p.xy)].r, scene_linear[uint2(p.xy)].r, z[uint2(p.xy)], 1);
        })",
             R"("resources": {"z": "depth"})");
    const Path file = write_scene(all_of(
        {unlit(R"("color": 0.5)"), inspect, R"({"type": "camera", "orthographic_height": 2, "near": 4, "far": 9})"}));
    for (const char* samples : {"1", "4"})
        EXPECT_TRUE(is_near(centre_of(render_file(file, {{"size", "8x8"}, {"tonemap", "none"}, {"msaa", samples}})),
                            {255 - 188, 128, 51, 255}))
            << samples;
}

TEST_F(UserShaders, APassBeforeTheSceneFillsAMaterialsTexture) {
    const std::string fill =
        pass("fullscreen", "fill", "float4 main() : SV_Target { return float4(0.5, 0.25, 0, 1); }",
             R"("stage": "before_scene", "targets": [{"type": "target", "id": "canvas", "size": 4}])");
    EXPECT_TRUE(is_near(centre(all_of({unlit(R"("color_map": "canvas")"), fill})), encoded(0.5, 0.25, 0)));
}

TEST_F(UserShaders, APassBlendsOverThePicture) {
    const std::string veil =
        pass("fullscreen", "veil", "float4 main() : SV_Target { return float4(0, 0, 1, 0.25); }", R"("blend": "over")");
    EXPECT_TRUE(is_near(centre(all_of({unlit(R"("color": "#C80000")"), veil})), {150, 0, 64, 255}));
}

TEST_F(UserShaders, AFloatsSignSurvivesEveryKindOfStore) {
    const std::string store =
        pass("compute", "store", R"(
        float4 values[2];
        uint which;
        RWTexture2D<float> image_out;
        RWStructuredBuffer<float3> list_out;
        groupshared float shared_value;
        [numthreads(1, 1, 1)] void main() {
            shared_value = -values[0].y;
            GroupMemoryBarrierWithGroupSync();
            image_out[uint2(0, 0)] = abs(values[0].x);
            list_out[0] = -values[which].zyx;
            list_out[1] = float3(shared_value, 0, 0);
        })",
             R"("groups": [1, 1], "constants": {"values": [[-0.2, -0.4, 9, 9], [9, -0.6, -0.8, 9]], "which": 1},
                "resources": {"image_out": {"type": "target", "id": "image", "format": "r32f"},
                              "list_out": {"type": "buffer", "id": "list", "bytes": 24}})");
    const std::string show = pass("fullscreen", "show", R"(
        Texture2D<float> image;
        StructuredBuffer<float3> list;
        float4 main() : SV_Target { return float4(image.Load(0), list[1].x, list[0].x - list[0].y / 3, 1); })");
    EXPECT_TRUE(is_near(centre(all_of({store, show})), {51, 102, 153, 255}, 0));
}

TEST_F(UserShaders, ANegatedFloatHasTheBitsOfIeee754) {
    // 0.75 is 0x3F400000.
    const std::string show = pass("fullscreen", "bits", R"(
        float value;
        int count;
        float4 main() : SV_Target {
            return float4(asuint(-value) >> 24, (asint(-value) + count) >> 16 & 255, 100 - count / 65536, 255) / 255;
        })",
                                  R"("constants": {"value": 0.75, "count": 196608})");
    EXPECT_TRUE(is_near(centre(show), {0xBF, 0x43, 97, 255}, 0));
}

TEST_F(UserShaders, ABufferStartsEachFrameWithItsContents) {
    const Path file = write_scene(
        all_of({pass("compute", "count",
                     "RWStructuredBuffer<uint> n; [numthreads(4, 1, 1)] void main() { InterlockedAdd(n[0], 1); }",
                     R"("groups": [2, 3], "resources": {"n": {"type": "buffer", "id": "counter", "integers": [100]}})"),
                pass("fullscreen", "show",
                     "StructuredBuffer<uint> n; float4 main() : SV_Target { return float4(n[0] / 255.0, 0, 0, 1); }",
                     R"("resources": {"n": "counter"})")}));
    Shot shot = test_renderer().prepare(load_input(file, head_on({{"frames", "2"}})));
    for (int index = 0; index < 2; ++index)
        EXPECT_EQ(centre_of(to_image(shot.submit({.index = index}).pixels())).r, 124);
}

} // namespace
} // namespace frameproof
