#include "renderer/image/npy.h"
#include "renderer/image/png.h"
#include "renderer/load/container/test_scenes.h"

namespace frameproof {
namespace {

struct FileInputs : ShaderRendering {
    template <class Value>
    void write_npy(std::string_view name, NumberType type, Size size, size_t channels,
                   const std::vector<Value>& values) {
        write(name, encode_npy({size,
                                size.height == 1,
                                std::vector(channels, Pixels::Channel{"", type}),
                                {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)}}));
    }
};

TEST_F(FileInputs, ABufferTakesTheValuesOfANpyAsWordsOrInItsFormat) {
    write_npy<double>("f.npy", NumberType::float64, {2, 1}, 1, {1.5, -0.25});
    write_npy<int64_t>("i.npy", NumberType::int64, {2, 1}, 1, {-3, 4'000'000'000});
    write_npy<float>("h.npy", NumberType::float32, {2, 1}, 2, {1, 2, 3, 0.125});
    EXPECT_EQ(result(reader("StructuredBuffer<float> f; StructuredBuffer<int> i; Buffer<float2> h;",
                            "float4(f[1], i[0], uint(i[1]) / 1000, h[1].y)"),
                     R"("f": {"type": "buffer", "file": "f.npy"}, "i": {"type": "buffer", "file": "i.npy"},
                        "h": {"type": "buffer", "file": "h.npy", "format": "rg16f"})"),
              glm::vec4(-0.25, -3, 4e6, 0.125));
    EXPECT_TRUE(refuses_result(reader("StructuredBuffer<float> i;", "i[0]"),
                               R"("i": {"type": "buffer", "file": "i.npy"})", {"holds integers"}));
    write_npy<int64_t>("i.npy", NumberType::int64, {1, 1}, 1, {int64_t{1} << 32});
    EXPECT_TRUE(refuses_result(reader("", "0"), R"("i": {"type": "buffer", "file": "i.npy"})",
                               {"i.npy", "4294967296", "cannot hold"}));
}

TEST_F(FileInputs, AnImageTakesANpyRowByRow) {
    write_npy<double>("rgb.npy", NumberType::float64, {1, 2}, 3, {0, 0, 0, -1, 2, 300});
    write_npy<int32_t>("id.npy", NumberType::int32, {2, 2}, 1, {1, 2, -70'000, 4});
    EXPECT_EQ(result(reader("Texture2D a; Texture2D<int> b;", "a[uint2(0, 1)] + float4(b[uint2(0, 1)], 0, 0, 0)",
                            R"("resources": {"a": {"type": "image", "file": "rgb.npy"},
                                             "b": {"type": "image", "file": "id.npy"}})")),
              glm::vec4(-70'001, 2, 300, 1));
}

TEST_F(FileInputs, ATargetStartsFromAFileInEachFrameOrOnce) {
    write_npy<float>("start.npy", NumberType::float32, {2, 4}, 1, {1, 2, 3, 4, 5, 6, 7, 0.1F});
    const std::string twice = pass("compute", "twice",
                                   "RWTexture2DArray<float> t; [numthreads(1, 1, 1)]"
                                   "void main(uint3 id : SV_DispatchThreadID) { t[id] = 2 * t[id]; }");
    const auto after_three = [&](std::string_view persist) {
        const std::string target = format_text(
            R"("t": {{"type": "target", "file": "start.npy", "layers": 2, "mips": 2, "persist": {}}})", persist);
        return values_of<float>(output("t", twice, target, {{"frames", "3"}}, 2));
    };
    EXPECT_EQ(after_three("false"), (std::vector<float>{2, 4, 6, 8, 10, 12, 14, 0.2F}));
    EXPECT_EQ(after_three("true"), (std::vector<float>{8, 16, 24, 32, 40, 48, 56, 0.8F}));
    EXPECT_TRUE(refuses_result(reader("", "0"), R"("t": {"type": "target", "file": "start.npy", "size": [4, 2]})",
                               {"start.npy", "2x4", "does not fit"}));
}

TEST_F(FileInputs, ATargetOfAnyFormatStartsFromAPicture) {
    write_png(*this / "start.png", Image({2, 2}, {51, 188, 255, 255}));
    const auto texel = [&](std::string_view format) {
        return result(reader("Texture2D t;", "t[uint2(1, 1)]"),
                      format_text(R"("t": {{"type": "target", "file": "start.png", "format": "{}"}})", format));
    };
    EXPECT_TRUE(is_close(texel("rgba32f"), {0.2, 188 / 255.0, 1, 1}));
    EXPECT_TRUE(is_close(texel("rgba8_srgb"), {0.0331, 0.5029, 1, 1}, 2e-3F));
    EXPECT_TRUE(is_close(texel("r11g11b10f"), {0.2, 188 / 255.0, 1, 1}, 4e-3F));
    EXPECT_NEAR(texel("d32f").x, 0.2, 1e-7);
}

TEST_F(FileInputs, AUintConstantTakesAFloatsBits) {
    const auto with = [&](std::string_view type) {
        return reader(format_text("{} a; uint3 b;", type), "float4(asfloat(a), asfloat(b.x), b.y, b.z >> 16)",
                      R"("constants": {"a": {"float_bits": -0.5}, "b": [{"float_bits": 3}, 7, {"float_bits": [1]}]})");
    };
    EXPECT_EQ(result(with("uint")), glm::vec4(-0.5, 3, 7, 0x3F80));
    EXPECT_TRUE(refuses_result(with("float"), "", {"'float_bits' needs a uint"}));
}

TEST_F(FileInputs, ASceneMayBeText) {
    const Path suite = write("suite.json", "not read");
    write("s.hlsl", "float4 main() : SV_Target { return 1; }");
    const auto load_text = [&](const char* text) { return load_input(suite, {{"scene-text", text}}); };
    EXPECT_EQ(load_text(R"({"scene": [{"type": "fullscreen_pass", "shader": "s.hlsl"}]})").scene->passes.size(), 1U);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"suite.json: scene[0].type"},
                           [&] { load_text(R"({"scene": [{"type": "none"}]})"); }));
}

} // namespace
} // namespace frameproof
