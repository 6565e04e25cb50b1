#include "renderer/image/png.h"
#include "renderer/load/models/model.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

constexpr Rgba8 nothing_drawn{0, 0, 0, 255};

Path model_case(std::string_view name) {
    return source_path("renderer/testing/cases") / name;
}

TEST(ModelCases, HalfGreyIsEncodedOnce) {
    EXPECT_EQ(centre_of(render_file(model_case("half_grey.gltf"), head_on())), (Rgba8{188, 188, 188, 255}));
}

TEST(ModelCases, ANegativeScaleReversesTheWinding) {
    const Image image = render_file(model_case("mirrored.gltf"), head_on({{"size", "96x64"}}));
    int squares = 0;
    for (int x = 1; x < image.size.width; ++x)
        squares += image.at(x, 32) == Rgba8{255, 0, 0, 255} && image.at(x - 1, 32) != image.at(x, 32);
    EXPECT_EQ(squares, 2);
}

TEST(ModelCases, ATallModelTouchesNoBorder) {
    for (const char* size : {"200x600", "600x200"}) {
        const Image image = render_file(model_case("tall.gltf"), {{"size", size}, {"background", "#000000"}});
        Bounds drawn;
        for (int y = 0; y < image.size.height; ++y)
            for (int x = 0; x < image.size.width; ++x)
                if (image.at(x, y) != nothing_drawn) drawn.add(glm::dvec3(x, y, 0));
        EXPECT_GT(drawn.most.y - drawn.least.y, image.size.height / 2) << size;
        EXPECT_GT(std::min(drawn.least.x, drawn.least.y), 0) << size;
        EXPECT_LT(drawn.most.x, image.size.width - 1) << size;
        EXPECT_LT(drawn.most.y, image.size.height - 1) << size;
    }
}

TEST(ModelCases, BlendingGoesBackToFrontInLinearLight) {
    EXPECT_TRUE(is_near(centre_of(render_file(model_case("blend_order.gltf"), head_on())), {188, 0, 137, 255}));
}

TEST(ModelCases, AnAccessorThatOverrunsIsRefused) {
    const TempFolder folder;
    const auto result =
        run_frameproof({"render", to_utf8(model_case("accessor_overrun.gltf")), "-o", folder.argument("a.png")});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_TRUE(contains(result.errors, "accessors[0]"));
    EXPECT_TRUE(folder.files().empty());
}

TEST(ModelRendering, AnObjTextureIsUprightFromBothSides) {
    const TempFolder folder;
    Image texture({4, 4}, {0, 0, 255, 255});
    for (const int at : {0, 1, 4, 5}) texture.pixels[at] = {255, 0, 0, 255};
    folder.write("corner.png", encode_png(texture));
    folder.write("sign.mtl", "newmtl glow\nKd 0 0 0\nPm 1\nmap_Ke corner.png");
    const Path path = folder.write("sign.obj", "mtllib sign.mtl\nusemtl glow\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
                                               "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4");
    const Image front = render_file(path, head_on());
    EXPECT_TRUE(is_near(front.at(24, 24), {255, 0, 0, 255}, 20));
    EXPECT_TRUE(is_near(front.at(24, 40), {0, 0, 255, 255}, 20));
    EXPECT_TRUE(is_near(render_file(path, head_on({{"orbit", "180,90,5"}})).at(40, 24), {255, 0, 0, 255}, 20));
}

} // namespace
} // namespace frameproof
