// DDS, Radiance and EXR files as textures. Blocks and headers are put together by hand, from Microsoft's descriptions.
#include "renderer/image/dds.h"
#include "renderer/image/decode.h"
#include "renderer/image/exr.h"
#include "renderer/load/container/test_scenes.h"

#include <numeric>
#include <random>

namespace frameproof {
namespace {

template <class Value>
std::string raw_bytes(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

/// Fields of a value and a width, from the lowest bit up.
std::string packed_block(size_t bytes, std::initializer_list<std::pair<uint32_t, int>> fields) {
    std::string block(bytes, '\0');
    size_t at = 0;
    for (const auto& [value, width] : fields)
        for (int bit = 0; bit < width; ++bit, ++at)
            block.at(at / 8) = static_cast<char>(block.at(at / 8) | ((value >> bit) & 1) << at % 8);
    return block;
}

struct DdsFile {
    [[nodiscard]] std::string with(std::string_view texels) const {
        std::vector<uint32_t> words(32);
        std::memcpy(words.data(), "DDS ", 4);
        std::ranges::copy(std::array{124U, 0x1007U, height, width, 0U, depth, mips}, words.begin() + 1);
        std::ranges::copy(std::array{32U, four_cc.empty() ? flags : 4U, 0U, bits, masks[0], masks[1], masks[2],
                                     masks[3], 0x1000U, caps2},
                          words.begin() + 19);
        std::memcpy(&words[21], four_cc.data(), four_cc.size());
        if (four_cc == "DX10") words.insert(words.end(), {dxgi, depth > 0 ? 4U : 3U, is_cube ? 4U : 0U, array, 0});
        return raw_bytes(words).append(texels);
    }

    uint32_t dxgi = 41; // R32_FLOAT
    uint32_t width = 4, height = 4, depth = 0, mips = 1, array = 1;
    bool is_cube = false;
    std::string_view four_cc = "DX10";
    uint32_t bits = 0;
    std::array<uint32_t, 4> masks{};
    uint32_t caps2 = 0;
    uint32_t flags = 0x41; // RGB and alpha
};

std::string counting_floats(size_t count) {
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 0.0F);
    return raw_bytes(values);
}

struct TextureFiles : ShaderRendering {
    [[nodiscard]] glm::vec4 read(std::string_view bytes, std::string_view type, std::string_view expression,
                                 std::string_view more = "") const {
        write("map.dds", bytes);
        return result(reader(format_text("{} map;", type), expression,
                             format_text(R"("resources": {{"map": {{"type": "image", "file": "map.dds"{}}}}})", more)));
    }
    [[nodiscard]] glm::vec4 first_texel(const DdsFile& file, std::string_view block, std::string_view more = "") const {
        return read(file.with(block), "Texture2D", "map.Load(0)", more);
    }

    // Red and blue, and a first texel that is a third of the way from one to the other.
    const std::string colors = packed_block(8, {{0xF800, 16}, {0x001F, 16}, {2, 2}});
    const std::string bc7 = packed_block(16, {{64, 7}, {100, 14}, {50, 14}, {25, 14}, {127, 14}, {1, 1}}); // mode 6
};

TEST_F(TextureFiles, EachBlockCompressionDecodesAsSpecified) {
    constexpr float level = 3.0F / 255; // BC1 to BC3 allow that much
    const std::string fifth = packed_block(8, {{51, 8}});
    EXPECT_TRUE(is_close(first_texel({.four_cc = "DXT1"}, colors), {2 / 3.0, 0, 1 / 3.0, 1}, level));
    EXPECT_TRUE(is_close(first_texel({.four_cc = "DXT3"}, packed_block(8, {{6, 4}}) + colors),
                         {2 / 3.0, 0, 1 / 3.0, 0.4}, level));
    EXPECT_TRUE(is_close(first_texel({.four_cc = "DXT5"}, fifth + colors), {2 / 3.0, 0, 1 / 3.0, 0.2}, level));
    EXPECT_TRUE(is_close(first_texel({.dxgi = 80}, fifth), {0.2, 0, 0, 1}, 1e-3F));
    EXPECT_TRUE(
        is_close(first_texel({.four_cc = "ATI2"}, fifth + packed_block(8, {{204, 8}})), {0.2, 0.8, 0, 1}, 1e-3F));
    // In mode 11, the endpoints 495 and 528 unquantise to the halves 0x3C00 and 0x3FFF.
    EXPECT_TRUE(is_close(first_texel({.dxgi = 95}, packed_block(16, {{3, 5}, {495, 10}, {528, 10}})),
                         {1, 2 - 1 / 1024.0, 0, 1}));
    EXPECT_TRUE(is_close(first_texel({.dxgi = 98}, bc7), glm::vec4(201, 101, 51, 255) / 255.0F, 1e-3F));
}

TEST_F(TextureFiles, TheFormatSaysWhetherItIsSrgbUnlessTheSceneDoes) {
    const glm::vec4 decoded{0.5841, 0.1301, 0.0331, 1};
    EXPECT_TRUE(is_close(first_texel({.dxgi = 99}, bc7), decoded, 3e-3F));
    EXPECT_TRUE(is_close(first_texel({.dxgi = 98}, bc7, R"(, "srgb": true)"), decoded, 3e-3F));
    EXPECT_NEAR(first_texel({.dxgi = 99}, bc7, R"(, "srgb": false)").r, 201 / 255.0, 1e-3);

    write("map.dds", DdsFile{.dxgi = 99}.with(bc7));
    EXPECT_TRUE(is_near(centre(unlit(R"("color_map": {"type": "image", "file": "map.dds"})")), {201, 101, 51, 255}));
}

TEST_F(TextureFiles, LegacyMasksChooseTheFormat) {
    const DdsFile bgra{
        .width = 1, .height = 1, .four_cc = "", .bits = 32, .masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000}};
    EXPECT_TRUE(is_close(first_texel(bgra, "\x33\x66\x99\xCC"), {0.6, 0.4, 0.2, 0.8}));
}

TEST_F(TextureFiles, LegacyFormatsAreReadAsDirectXTexReadsThem) {
    using namespace std::string_literals;
    const auto masked = [](uint32_t flags, uint32_t bits, std::array<uint32_t, 4> masks) {
        return DdsFile{.width = 1, .height = 1, .four_cc = "", .bits = bits, .masks = masks, .flags = flags};
    };
    const auto coded = [](std::string_view code) { return DdsFile{.width = 1, .height = 1, .four_cc = code}; };
    const std::string palette = "abcd\1\2\3\4" + std::string(1016, 'x');
    const struct {
        DdsFile file;
        std::string texels;
        glm::vec4 levels;
    } cases[] = {{masked(0x40, 24, {0xFF0000, 0xFF00, 0xFF}), "\x32\x64\xC8", {200, 100, 50, 255}},
                 {masked(0x2, 8, {0, 0, 0, 0xFF}), "\x80", {0, 0, 0, 128}},
                 {masked(0x41, 16, {0xFF, 0, 0, 0xFF00}), "\xC8\x80", {200, 128, 0, 255}},   // A8L8, from NVTT
                 {masked(0x20001, 8, {0xFF, 0, 0, 0xFF00}), "\xC8\x80", {200, 128, 0, 255}}, // and from D3DX
                 {masked(0x20001, 8, {0xF, 0, 0, 0xF0}), "\x3C", {204, 204, 204, 51}},
                 {masked(0x41, 16, {0x7C00, 0x3E0, 0x1F, 0x8000}), "\0\xFC"s, {255, 0, 0, 255}},
                 {masked(0x40, 16, {0xF00, 0xF0, 0xF}), "\x21\x03", {51, 34, 17, 255}},
                 {masked(0x41, 16, {0xE0, 0x1C, 0x3, 0xFF00}), "\xE1\x07", {255, 0, 85, 7}},
                 {masked(0x40, 32, {0xFF, 0xFF00, 0xFF0000}), "\1\2\3\4", {1, 2, 3, 255}},
                 {masked(0x41, 32, {0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000}), "\xFF\x03\0\x40"s, {255, 0, 0, 85}},
                 {masked(0x40000, 32, {0xFF, 0xFF00, 0xFF0000}), "\xFF\x01\x09\0"s, {9, 127, 129, 255}}, // X8L8V8U8
                 {masked(0x20, 8, {}), palette + "\1", {1, 2, 3, 4}},
                 {masked(0x21, 16, {0, 0, 0, 0xFF00}), palette + "\1\x09", {1, 2, 3, 9}},
                 {coded("RGBG"), "\1\2\3\4", {1, 2, 3, 255}},
                 {coded("GRGB"), "\1\2\3\4", {2, 1, 4, 255}},
                 {coded("YUY2"), "\x51\x5A\x10\xF0", {254, 0, 0, 255}}, // BT.601's red
                 {coded("UYVY"), "\x80\xEB\x80\x10", {255, 255, 255, 255}},
                 {{.dxgi = 115, .width = 1, .height = 1}, "\x21\x43", {51, 34, 17, 68}}};
    for (const auto& [file, texels, levels] : cases)
        EXPECT_TRUE(is_close(first_texel(file, texels) * 255.0F, levels, 0.01F)) << testing::PrintToString(texels);
}

// The device is a second decoder. Random blocks reach every mode, and Direct3D lets BC1 to BC5 be a few levels off.
TEST_F(TextureFiles, TheProcessorDecodesEachFormatAsTheDeviceDoes) {
    std::mt19937 random(1);
    for (const char* name : {"bc1", "bc2", "bc3", "bc4", "bc4_snorm", "bc5", "bc5_snorm", "bc6h", "bc6h_signed", "bc7",
                             "bgra8", "b5g6r5", "rgb10a2", "rg16f"}) {
        const FormatInfo& format = *find_format(name);
        std::string texels(format.image_bytes({32, 16}), 0);
        for (char& byte : texels) byte = static_cast<char>(format.name == "rg16f" ? random() % 0x7C : random());
        for (size_t at = 0; format.name == "bc7" && at < texels.size(); at += 16)
            texels[at] |= '\x80'; // no reserved mode
        const std::string file = DdsFile{static_cast<uint32_t>(format.format), 32, 16}.with(texels);
        write("map.dds", file);
        const Pixels expected =
            output("o",
                   pass("compute", "copy",
                        "Texture2D map; RWTexture2D<float4> o; [numthreads(8, 8, 1)]\n"
                        "void main(uint3 id : SV_DispatchThreadID) { o[id.xy] = map.Load(int3(id.xy, 0)); }",
                        R"("threads": [32, 16], "resources": {"map": {"type": "image", "file": "map.dds"}})"),
                   R"("o": {"type": "target", "format": "rgba32f", "size": [32, 16]})");
        const Pixels found = decode_numbers(file, "map.dds");
        ASSERT_GE(found.channels.size(), format.channels) << name;
        // Direct3D lets a GPU's BC1 to BC5 be off by 3% of the distance between a block's end points.
        const bool is_loose =
            test_device_settings().adapter != "warp" && format.name.starts_with("bc") && format.name < "bc6";
        const double slack = !is_loose ? 0 : format.kind == NumberKind::snorm ? 0.06 : 0.03;
        const double within = format.kind == NumberKind::floating ? 0
                              : format.kind == NumberKind::snorm  ? 2 / 127.0
                                                                  : 2 / 255.0;
        for (size_t i = 0; i < expected.count(); ++i)
            for (size_t c = 0; c < format.channels; ++c)
                ASSERT_NEAR(found.at(i, c), expected.at(i, c), within + slack + 1e-3 * std::abs(expected.at(i, c)))
                    << name << " at " << i;
    }
}

TEST_F(TextureFiles, AMaterialsMapHasWhatItsChannelsMean) {
    const auto map = [](const DdsFile& file, const std::string& texels) {
        return decode_image(file.with(texels), "map.dds");
    };
    const std::string fifth = packed_block(8, {{51, 8}});
    const std::string half = packed_block(8, {{128, 8}});
    // Only a device needs whole blocks.
    EXPECT_EQ(map({.dxgi = 80, .width = 3, .height = 2}, fifth), Image({3, 2}, {51, 51, 51, 255}));
    // A normal with an X of -0.6 has a Z of 0.8.
    EXPECT_TRUE(is_near(map({.four_cc = "ATI2"}, fifth + half).at(0, 0), {51, 128, 230, 255}));
    EXPECT_TRUE(is_near(map({.four_cc = "BC5S"}, packed_block(16, {{256 - 76, 8}})).at(0, 0), {51, 128, 230, 255}));
    EXPECT_TRUE(is_near(map({.four_cc = "RXGB"}, fifth + colors).at(0, 0), {51, 0, 85, 255}));
    EXPECT_TRUE(is_near(map({.four_cc = "DXT4"}, packed_block(8, {{170, 8}}) + colors).at(0, 0), {255, 0, 128, 170}));
    EXPECT_EQ(map({.width = 1, .height = 1, .four_cc = "", .bits = 16, .masks = {0xFF, 0, 0, 0xFF00}}, "\xC8\x80"),
              Image({1, 1}, {200, 200, 200, 128}));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"r32f"}, [&] { map({}, counting_floats(16)); }));
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"must be flat"}, [&] { map({.dxgi = 71, .array = 2}, colors + colors); }));
}

TEST_F(TextureFiles, AComparisonGetsEveryLayerAndIsToldOfTheMips) {
    const CapturedWarnings warnings;
    const Pixels layers = decode_numbers(DdsFile{.mips = 3, .array = 3}.with(counting_floats(63)), "map.dds");
    ASSERT_EQ(layers.size, (Size{4, 12}));
    EXPECT_EQ(layers.at(1, 8, 0), 43);
    EXPECT_TRUE(contains(warnings.text, "only the largest of its 3 mip levels"));
    // Mantissas of 9 bits, times 2 to the power of the exponent less 24.
    const std::string shared = packed_block(4, {{256, 9}, {3, 9}, {511, 9}, {25, 5}});
    EXPECT_EQ(to_floats(decode_numbers(DdsFile{.dxgi = 67, .width = 1, .height = 1}.with(shared), "map.dds")),
              (std::vector<float>{512, 6, 1022}));
}

TEST_F(TextureFiles, SubresourcesLieLayerByLayerAndThenMipByMip) {
    // A layer holds 16 + 4 + 1 texels.
    const DdsFile array{.mips = 3, .array = 3};
    EXPECT_EQ(read(array.with(counting_floats(63)), "Texture2DArray<float>",
                   "float4(map.Load(int4(1, 2, 0, 0)), map.Load(int4(1, 1, 0, 1)), map.Load(int4(0, 0, 1, 0)), "
                   "map.Load(int4(0, 0, 2, 2)))"),
              glm::vec4(9, 19, 21, 62));
    // A volume's first level has 4 slices of 4x4, and its second 2 of 2x2.
    const DdsFile volume{.depth = 4, .mips = 2};
    EXPECT_EQ(read(volume.with(counting_floats(72)), "Texture3D<float>",
                   "float4(map.Load(int4(1, 2, 3, 0)), map.Load(int4(1, 0, 1, 1)), 0, 0)"),
              glm::vec4(57, 69, 0, 0));
    // The smallest levels of a compressed texture take a whole block each.
    const std::string green = packed_block(8, {{0x07E0, 16}});
    EXPECT_EQ(
        read(DdsFile{.dxgi = 71, .mips = 3}.with(colors + colors + green), "Texture2D", "map.Load(int3(0, 0, 2))"),
        glm::vec4(0, 1, 0, 1));
}

TEST_F(TextureFiles, ACubesFacesAreInDirect3DsOrder) {
    const std::string_view axes =
        R"(float4(map.SampleLevel(linear_clamp, float3(-1, 0, 0), 0), map.SampleLevel(linear_clamp, float3(0, 1, 0), 0),
                                            map.SampleLevel(linear_clamp, float3(0, -1, 0), 0), map.SampleLevel(linear_clamp, float3(0, 0, -1), 0)))";
    for (const DdsFile& cube : {DdsFile{.width = 1, .height = 1, .is_cube = true},
                                DdsFile{.width = 1, .height = 1, .four_cc = "r", .caps2 = 0xFE00}})
        EXPECT_TRUE(is_close(read(cube.with(counting_floats(6)), "TextureCube<float>", axes), {1, 2, 3, 5}, 0.02F));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"'map'", "declared as TextureCube"}, [&] {
        (void)read(DdsFile{.width = 1, .height = 1, .is_cube = true}.with(counting_floats(6)), "Texture2D",
                   "map.Load(0)");
    }));
}

TEST_F(TextureFiles, RadianceAndExrKeepValuesAboveOneInEveryMip) {
    const std::string_view both = "float4(map.Load(0).rg, map.Load(int3(0, 0, 1)).r, map.Load(0).a)";
    // An exponent of 136 scales a mantissa by 1.
    EXPECT_TRUE(is_close(
        read("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\xC8\x10\x01\x88\x64\x10\x01\x88", "Texture2D", both),
        {200, 16, 150, 1}));
    EXPECT_EQ(
        read(encode_exr(float_pixels({2, 1}, std::vector<float>{1e6, -3, 0, 0.5, 3e6, 0, 0, 1})), "Texture2D", both),
        glm::vec4(1e6, -3, 2e6, 0.5));
}

TEST_F(TextureFiles, ABrokenDdsFileIsRefusedWithItsCause) {
    const auto refused = [](const std::string& bytes, std::string_view cause) {
        return fails_with(ExitCode::bad_input, {"map.dds", cause}, [&] { (void)decode_dds(bytes, "map.dds"); });
    };
    EXPECT_TRUE(refused(DdsFile{}.with(counting_floats(15)), "cut short"));
    EXPECT_TRUE(refused(DdsFile{}.with("").substr(0, 140), "cut short"));
    EXPECT_TRUE(refused(DdsFile{.width = 16384, .height = 16384, .array = 2048}.with(""), "cut short"));
    EXPECT_TRUE(refused(DdsFile{.width = 16385}.with(""), "the limits are"));
    EXPECT_TRUE(refused(DdsFile{.array = 0x2AAAAAAB, .is_cube = true}.with(""), "the limits are"));
    EXPECT_TRUE(refused(DdsFile{.mips = 4}.with(""), "4 mip levels"));
    EXPECT_TRUE(refused(DdsFile{.dxgi = 71, .width = 6}.with(colors + colors), "multiples of 4"));
    EXPECT_TRUE(refused(DdsFile{.four_cc = "CTX1"}.with(""), "CTX1"));
    const DdsFile yuv{.four_cc = "", .bits = 32, .masks = {0xFF0000, 0xFF00, 0xFF}, .flags = 0x200};
    EXPECT_TRUE(refused(yuv.with(counting_floats(16)), "(YUV) is not supported"));
    EXPECT_TRUE(refused(DdsFile{.four_cc = "r", .caps2 = 0x0600}.with(""), "six faces"));
}

} // namespace
} // namespace frameproof
