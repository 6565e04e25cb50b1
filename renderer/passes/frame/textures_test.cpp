#include "renderer/image/encode.h"
#include "renderer/image/png.h"
#include "renderer/load/load.h"
#include "renderer/scene/images.h"
#include "renderer/scene/mip_tiles.h"
#include "renderer/scene/shapes.h"
#include "renderer/testing/built_scenes.h"
#include "renderer/testing/rendering.h"

#include <cmath>

namespace frameproof {
namespace {

/// Unlike itself at every scale, so that a wrong level or a missing tile shows.
Image noise_at_all_scales(Size size, SeededRandom& random) {
    Image image(size);
    const auto hash = [seed = random.next()](int x, int y, int shift) {
        return static_cast<uint8_t>((seed + (x >> shift) * 7919 + (y >> shift)) * (seed | 1) * 0x9E3779B97F4A7C15 >>
                                    56);
    };
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            image.at(x, y) = {hash(x, y, 0), hash(x, y, 2), hash(x, y, 4), hash(x, y, 3)};
    return image;
}

/// The same scene with its images left to be decoded. It refers to the pixels of the first.
Input undecoded(const Input& input) {
    const auto scene = std::make_shared<Scene>(*input.scene);
    for (Image& image : scene->images) {
        const Id<Image> id = scene->images.id_of(image);
        image.pixels.clear();
        set_source(*scene, id, source_of(*input.scene, id));
    }
    return {scene, input.settings};
}

std::map<Id<Image>, MipTiles> tiles_of(const Input& input) {
    DrawList list(*input.scene, input.settings);
    return sampled_tiles(list, Framing(list, input.settings), input.settings, input.settings.size);
}

double around_one(SeededRandom& random, double octaves) {
    return std::exp2(random.uniform(-octaves, octaves));
}

/// Loose triangles, some of whose texture coordinates are a point, a line or a tiny island.
Mesh random_triangles(SeededRandom& random) {
    const auto vector = [&](double length) {
        return glm::vec3(length * random.uniform(-1, 1), length * random.uniform(-1, 1),
                         length * random.uniform(-1, 1));
    };
    Mesh mesh;
    for (int triangle = 0; triangle < 30; ++triangle) {
        const glm::vec3 centre = vector(1);
        const glm::vec2 uv = vector(1);
        const double length = 0.3 * around_one(random, 2);
        const int kind = random.below(20);
        const glm::vec2 spread = glm::vec2(kind == 0 ? 0 : 1, kind <= 1 ? 0 : 1) * (kind == 2 ? 0.002F : 1);
        for (int corner = 0; corner < 3; ++corner) {
            mesh.vertices.positions.push_back(centre + vector(length));
            mesh.vertices.uvs[0].push_back(uv + spread * glm::vec2(vector(length / 2)));
        }
    }
    return mesh;
}

Input random_view_of_a_map(SeededRandom& random) {
    const auto choose = [&](const auto& choices) {
        return choices[random.below(static_cast<int>(std::size(choices)))];
    };
    Scene scene;
    const Size size = choose(std::array<Size, 4>{{{1024, 512}, {512, 1024}, {1000, 404}, {1027, 333}}});
    TextureUse use{scene.textures.add({.image = scene.images.add(noise_at_all_scales(size, random))})};
    // The software device compiles a shader for each sampler, so there are few.
    scene.textures[use.texture].sampler = choose(
        std::array<Sampler, 5>{{{},
                                {.wrap_u = Wrap::mirror, .wrap_v = Wrap::clamp},
                                {.anisotropy = 4},
                                {.mip = MipFilter::none},
                                {Filter::nearest, Filter::nearest, MipFilter::nearest, Wrap::border, Wrap::mirror}}});
    use.transform = {.offset = {random.uniform(-2, 2), random.uniform(-2, 2)},
                     .rotation = static_cast<float>(random.below(2) * random.uniform(0, 6)),
                     .scale = {around_one(random, 1.5), -around_one(random, 1.5)},
                     .scroll = {random.uniform(0, 0.3), 0}};
    Material material = unlit_material(glm::vec4(1));
    material.maps[Map::base_color] = use;
    material.state.cull = Cull::none;
    const Id<Node> node = add_object(
        scene, choose(std::array{make_sphere(1, {16, 8}), test_square(), random_triangles(random)}), material);
    scene.nodes[node].transform.scale = {around_one(random, 1), around_one(random, 1), around_one(random, 1)};
    if (random.below(3) == 0)
        scene.motions.push_back({.channels = {{node, Channel::Property::scale, {}, {0, 2}, {1, 1, 1, 3, 2, 4}}}});
    Input input = input_of(std::move(scene), {{"size", "64x48"}, {"frames", "3"}, {"fps", "1"}});
    input.settings.orbit = {random.uniform(0, 360), random.uniform(5, 175), 4 * around_one(random, 2.5)};
    input.settings.msaa = choose(std::array{1, 4});
    input.settings.supersample = choose(std::array{1, 1, 1, 3});
    return input;
}

testing::AssertionResult draw_alike(Shot& partial, const Input& whole) {
    Shot reference = test_renderer().prepare(whole);
    for (int frame = 0; frame < whole.settings.frame_count(); ++frame) {
        const Image found = to_image(partial.submit({.index = frame}).pixels());
        const Image expected = to_image(reference.submit({.index = frame}).pixels());
        for (size_t at = 0; at < found.pixels.size(); ++at)
            if (auto same = is_near(found.pixels[at], expected.pixels[at]); !same)
                return same << " in frame " << frame << " at pixel " << at;
    }
    return testing::AssertionSuccess();
}

TEST(ImageTextures, TheSampledTilesAloneDrawTheSamePictures) {
    SeededRandom random(1);
    int limited = 0;
    constexpr int rounds = 60;
    for (int round = 0; round < rounds; ++round) {
        const Input whole = random_view_of_a_map(random);
        const Input input = undecoded(whole);
        MipTiles all(whole.scene->images[{0}].size);
        all.add_levels(0);
        limited += tiles_of(input).at({0}).contains(all) ? 0 : 1;
        Shot shot = test_renderer().prepare(input);
        ASSERT_TRUE(draw_alike(shot, whole)) << "round " << round;
    }
    EXPECT_GT(limited, rounds / 2);
    EXPECT_EQ(test_renderer().debug_message_count(), 0U);
}

Input square_with_a_map(Image image, const Options& options) {
    Scene scene = square_scene(unlit_material(glm::vec4(1)));
    scene.materials[{0}].maps[Map::base_color] = {scene.textures.add({.image = scene.images.add(std::move(image))})};
    return input_of(std::move(scene), head_on(options));
}

TEST(ImageTextures, AViewKeepsNoLevelThatIsFinerThanItsPixels) {
    // From 5 away through 45 degrees, the square spans 0.483 of the picture: 31 pixels of 64, or 33 texels each.
    const Input whole = square_with_a_map(Image({1024, 1024}), {});
    for (const auto& [side, mip] : {std::pair{64, 3}, {384, 2}, {768, 1}, {1536, 0}}) {
        Input input = undecoded(whole);
        input.settings.size = {side, side};
        EXPECT_EQ(tiles_of(input).at({0}).top_mip(), mip) << side; // 128x128 is always kept
    }
}

TEST(ImageTextures, ALaterCloseUpOfTheSameSceneGetsItsLevels) {
    SeededRandom random(2);
    Input whole = square_with_a_map(noise_at_all_scales({1024, 1024}, random), {});
    Input input = undecoded(whole);
    std::vector<Shot> shots;
    shots.reserve(4);
    for (const double distance : {9.0, 0.3, 0.1, 1.0}) {
        input.settings.orbit = whole.settings.orbit = {10 * distance, 80, distance};
        shots.push_back(test_renderer().prepare(input));
        EXPECT_TRUE(draw_alike(shots.back(), whole)) << distance;
    }
}

TEST(ImageTextures, RaysAndShadowsReadWhatTheCameraWouldNot) {
    SeededRandom random(3);
    const Input traced = square_with_a_map(noise_at_all_scales({512, 512}, random),
                                           {{"renderer", "path"}, {"samples", "1"}, {"size", "16x16"}});
    Shot shot = test_renderer().prepare(undecoded(traced));
    EXPECT_TRUE(draw_alike(shot, traced));

    Scene scene = *traced.scene;
    scene.materials[{0}].alpha_cutoff = 0.5F;
    add_object(scene, test_square(), lambertian_material(1), {.translation = {0, 0, -1}, .scale = glm::dvec3(3)});
    add_sun(scene, {1, 0, -1}, 3);
    scene.lights[{0}].shadow_size = 2048;
    const Input shadowed = input_of(std::move(scene), head_on());
    shot = test_renderer().prepare(undecoded(shadowed));
    EXPECT_TRUE(draw_alike(shot, shadowed));
}

class UndecodedFiles : public testing::Test {
protected:
    Input load(const Path& path, uint64_t decoded_pixels, const Options& options = {}) {
        return load_input(path, head_on(options), FileReader(), decoded_pixels);
    }
    Path write_obj(const std::string& maps) {
        folder.write("a.mtl", "newmtl a\nKd 1 1 1\n" + maps);
        return folder.write(
            "a.obj", "mtllib a.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0.5 1\nf 1/1 2/2 3/3\n");
    }

    TempFolder folder;
    SeededRandom random{4};
};

TEST_F(UndecodedFiles, MapsThatALoaderDerivesAndUsersShadersDrawTheSame) {
    Image grey = noise_at_all_scales({300, 280}, random);
    for (Rgba8& texel : grey.pixels) texel = {texel.b, texel.b, texel.b, 255};
    folder.write("grey.jpg", encode_jpeg(grey, 90));
    folder.write("a.png", encode_png(noise_at_all_scales({512, 256}, random)));
    folder.write("b.png", encode_png(noise_at_all_scales({256, 256}, random)));
    const Path obj = write_obj("map_Kd a.png\nmap_d b.png\nbump grey.jpg\nmap_Pr grey.jpg\nmap_Pm a.png\n");
    folder.write("a.hlsl", "Texture2D map; float4 main(float4 at : SV_Position) : SV_Target { return map[at.xy]; }");
    const Path scene = folder.write("a.json", R"({"version": 1,
        "components": {"map": {"type": "image", "file": "a.png"}},
        "scene": [{"type": "model", "file": "a.obj"}, {"type": "fullscreen_pass", "shader": "a.hlsl", "resources": {"map": "map"}}]})");
    for (const Path& path : {obj, scene}) {
        const Input input = load(path, 0);
        EXPECT_EQ(input.scene->image_sources.size(), input.scene->images.size());
        Shot shot = test_renderer().prepare(input);
        EXPECT_TRUE(draw_alike(shot, load(path, UINT64_MAX))) << path;
    }
}

TEST_F(UndecodedFiles, DamagedPixelsAreRefusedWhetherOrNotTheyAreDrawn) {
    // Run-length coded, and cut short where its header cannot tell.
    folder.write("a.tga", std::string("\0\0\x0A\0\0\0\0\0\0\0\0\0\x08\0\x08\0\x18\0\x80rgb", 22));
    const Path obj = write_obj("map_Kd a.tga\n");
    for (const char* channel : {"color", "depth"}) {
        const Input input = load(obj, 0, {{"channel", channel}});
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.tga", "cut short"}, [&] { test_renderer().prepare(input); }));
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.tga", "cut short"}, [&] { check_images(*input.scene); }));
    }
    const CapturedWarnings warnings;
    EXPECT_TRUE(load(obj, 0, {{"lenient", "true"}}).scene->materials[{0}].maps.empty());
}

TEST_F(UndecodedFiles, OneThatChangesBeforeItIsDrawnIsRefused) {
    folder.write("a.png", encode_png(Image({4, 4}, {1, 2, 3, 255})));
    const Input input = load(write_obj("map_Kd a.png\n"), 0);
    folder.write("a.png", encode_png(Image({4, 4}, {3, 2, 1, 255})));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.png", "changed"}, [&] { test_renderer().prepare(input); }));
}

} // namespace
} // namespace frameproof
