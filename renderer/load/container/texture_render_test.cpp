#include "renderer/load/container/test_scenes.h"

#include "renderer/image/png.h"

namespace frameproof {
namespace {

struct Texturing : SceneRendering {
    /// A square whose texture coordinates run from 0 to 1 over the picture. The texture is 2x2: red and green above
    /// blue and white.
    [[nodiscard]] Image textured(std::string_view properties, const Options& options = {}) const {
        Image image({2, 2});
        image.pixels = {texels.begin(), texels.end()};
        write("texels.png", encode_png(image));
        return render(unlit(format_text(R"("color_map": {{"type": "image", "file": "texels.png", {}}})", properties),
                            {0, 0, 0}, side * point_at(33, 32).x),
                      options);
    }

    /// Which texels show at the middle of the four quarters of the picture.
    static std::string quarters(const Image& image) {
        std::string letters;
        for (const int y : {16, 48})
            for (const int x : {16, 48}) letters += "rgbw?"[std::ranges::find(texels, image.at(x, y)) - texels.begin()];
        return letters;
    }

    static constexpr std::array<Rgba8, 4> texels{
        {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}}};
};

TEST_F(Texturing, TransformsFollowTheKhronosExtension) {
    EXPECT_EQ(quarters(textured(R"("filter": "nearest")")), "rgbw");
    EXPECT_EQ(quarters(textured(R"("filter": "nearest", "offset": [0.5, 0])")), "grwb");
    EXPECT_EQ(quarters(textured(R"("filter": "nearest", "scale": [1, 0.5])")), "rgrg");
    // A quarter turn takes (u, v) to (v, -u).
    EXPECT_EQ(quarters(textured(R"("filter": "nearest", "rotation": 90)")), "brwg");
}

TEST_F(Texturing, TransformsMoveWithTime) {
    EXPECT_EQ(quarters(textured(R"("filter": "nearest", "scroll": [0, 0.25])", {{"time", "2"}})), "bwrg");
    EXPECT_EQ(quarters(textured(R"("filter": "nearest", "spin": 30)", {{"time", "3"}})), "brwg");
}

TEST_F(Texturing, EachWrapMode) {
    const auto beyond = [&](std::string_view wrap) {
        return textured(format_text(R"("filter": "nearest", "offset": 1, {})", wrap));
    };
    EXPECT_EQ(quarters(beyond(R"("wrap": "repeat")")), "rgbw");
    EXPECT_EQ(quarters(beyond(R"("wrap": "clamp")")), "wwww");
    EXPECT_EQ(quarters(beyond(R"("wrap": "mirror")")), "wbgr");
    EXPECT_EQ(quarters(beyond(R"("wrap": "mirror", "wrap_v": "repeat")")), "grwb");
    EXPECT_EQ(beyond(R"("wrap": "border")").at(16, 16), (Rgba8{0, 0, 0, 255}));
}

TEST_F(Texturing, FiltersAndMipsMixInLinearLight) {
    const Rgba8 mean = encoded(0.5, 0.5, 0.5);
    EXPECT_TRUE(is_near(centre_of(textured(R"("filter": "linear")")), mean));
    EXPECT_TRUE(is_near(textured(R"("filter": "nearest", "scale": 131)").at(16, 16), mean));
    EXPECT_EQ(quarters(textured(R"("filter": "nearest", "scale": 131, "mip_filter": "none")")), "rgbw");
}

using Motion = SceneRendering;

TEST_F(Motion, SpinAndPathFollowTime) {
    const auto shows_at = [&](std::string_view motion, const char* time, int x, int y) {
        const std::string dot = unlit(R"("color": 1)", point_at(52, 32), 0.15);
        return render(format_text(R"({{"type": "group", "children": [{}], {}}})", dot, motion), {{"time", time}})
                   .at(x, y)
                   .r == 255;
    };
    EXPECT_TRUE(shows_at(R"("spin": [0, 0, 10])", "0", 52, 32));
    EXPECT_TRUE(shows_at(R"("spin": [0, 0, 10])", "3.687", 48, 20)); // the angle of a 3-4-5 triangle
    EXPECT_TRUE(shows_at(R"("spin": [0, 0, 10])", "63", 32, 52));
    const std::string path = format_text(
        R"("path": {{"times": [0, 4], "positions": [0, 0, 0, 0, {}, 0], "loop": true}})", point_at(32, 12).y);
    EXPECT_TRUE(shows_at(path, "5", 52, 27));
}

TEST_F(Motion, InstancesAndCopiesDrawTheSamePicture) {
    const auto repeated = [&](std::string_view type) {
        return render(format_text(
            R"({{"type": "{}", "grid": [3, 3, 1], "spread": 0.3, "random_rotation": 90, "of": {{"type": "group",
            "scale": [-0.5, 0.5, 0.5], "children": [{{"type": "box", "position": [0.3, 0, 0], "material": {{"type": "blinn_phong"}}}}]}}}},
            {{"type": "directional_light", "direction": [1, -1, -2]}})",
            type));
    };
    const Image instances = repeated("instances");
    const Image copies = repeated("copies");
    int lit = 0;
    int different = 0;
    for (size_t i = 0; i < copies.pixels.size(); ++i) {
        lit += copies.pixels[i].r > 0;
        different += !is_near(instances.pixels[i], copies.pixels[i]);
    }
    EXPECT_GT(lit, 400);
    EXPECT_LE(different, 3); // a transform in floats can move an edge across a pixel's centre
}

TEST_F(Motion, WaterIsTheSameAloneAndInASequence) {
    const Path file =
        write_scene(R"({"type": "water", "size": 8, "segments": 32, "rotation": [90, 0, 0], "drop_radius": 1,
        "material": {"type": "blinn_phong"}}, {"type": "directional_light", "direction": [1, 0, -1]})");
    Shot sequence = test_renderer().prepare(load_input(file, head_on({{"frames", "5"}, {"fps", "2"}})));
    std::vector<Image> frames(5);
    for (int index = 0; index < 5; ++index) frames[index] = to_image(sequence.submit({.index = index}).pixels());
    EXPECT_EQ(frames[4], render_file(file, head_on({{"time", "2"}})));
    EXPECT_NE(frames[4], frames[3]);
}

TEST(GroundAndSky, IsGrassUnderABlueSkyWithNoGap) {
    const Image image = render_file(source_path("renderer/testing/cases/ground_and_sky.xml"),
                                    {{"size", "160x90"}, {"background", "#FF00FF"}});
    for (int x = 0; x < 160; x += 3)
        for (int y = 0; y < 90; ++y) {
            const Rgba8 pixel = image.at(x, y);
            ASSERT_GE(pixel.g, pixel.r) << "the background shows at " << x << ", " << y;
            ASSERT_TRUE(y > 45 || pixel.b > pixel.g) << "no sky at " << x << ", " << y;
            ASSERT_TRUE(y < 60 || pixel.g > pixel.b) << "no grass at " << x << ", " << y;
        }
}

} // namespace
} // namespace frameproof
