#include "renderer/core/text.h"
#include "renderer/image/png.h"
#include "renderer/load/load.h"
#include "renderer/load/models/gltf/test_model.h"
#include "renderer/scene/mesh.h"
#include "renderer/testing/rendering.h"

#include <cmath>

namespace frameproof {
namespace {

class FaultyFiles : public testing::Test {
protected:
    static Path sample(std::string_view name) { return source_path("renderer/testing/cases/models") / name; }
    static Image picture(const Path& path, const Options& more = {}) { return render_file(path, head_on(more)); }
    static bool is_mostly(Rgba8 pixel, uint8_t Rgba8::*channel) {
        return pixel.*channel > 2 * (pixel.r + pixel.g + pixel.b - pixel.*channel);
    }

    static size_t corners_of(const Scene& scene) {
        size_t corners = 0;
        for (const Mesh& mesh : scene.meshes) corners += corner_count(mesh);
        return corners;
    }

    /// Expects a refusal that names the cause and --lenient, and under that a warning of the same.
    Scene needs_lenient(std::string_view name, std::string_view bytes, std::string_view cause) {
        const Path path = folder.write(name, bytes);
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {cause, "--lenient"}, [&] { load_model(path, {}); }));
        warnings.text.clear();
        Scene scene = load_model(path, {}, {.lenient = true});
        EXPECT_TRUE(contains(warnings.text, cause));
        return scene;
    }

    const std::string square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\n";
    const std::string ply_start =
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
    const std::string ply_square = "end_header\n-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n";
    const Options from_behind{{"orbit", "180,90,5"}};
    TempFolder folder;
    CapturedWarnings warnings;
};

TEST_F(FaultyFiles, ThoseWithOneClearMeaningLookLikeTheCleanOne) {
    const Image plate = picture(sample("plate.stl"));
    for (const auto& [name, warning] : {std::pair{"end_words.stl", ""},
                                        {"attribute_flag.stl", ""},
                                        {"count_unset.stl", "length says 2"},
                                        {"no_usemtl.obj", "'paint.mtl' is never used"},
                                        {"nan_normal.obj", "normals are not finite"}}) {
        warnings.text.clear();
        EXPECT_EQ(picture(sample(name)), plate) << name;
        EXPECT_TRUE(contains(warnings.text, warning));
        EXPECT_EQ(warnings.text.empty(), *warning == '\0') << name;
    }
    EXPECT_EQ(picture(sample("missing_library.obj"), {{"lenient", "true"}}), plate);
}

TEST_F(FaultyFiles, TexturesAreFoundAsOnWindowsAndBeforeTheirOptions) {
    for (const char* name : {"option_after_name.obj", "name_case.obj"})
        EXPECT_TRUE(is_mostly(centre_of(picture(sample(name))), &Rgba8::g)) << name;
    const Scene scene = load_model(sample("option_after_name.obj"), {});
    EXPECT_EQ(scene.materials[{0}].maps.at(Map::base_color).transform.scale, glm::vec2(2));
    EXPECT_EQ(warnings.text, "");

    folder.write("Maps/Wood -s 2.png", encode_png(Image({1, 1})));
    folder.write("a.mtl", "newmtl a\nmap_Kd maps\\WOOD -s 2.PNG -clamp on");
    const Path path = folder.write("a.obj", square + "mtllib a.mtl\nusemtl a\nf 1/1 2/1 3/1");
    EXPECT_EQ(load_model(path, {}).textures[{0}].sampler.wrap_u, Wrap::clamp);
    folder.write("Maps/wood -s 2.png", encode_png(Image({1, 1})));
    if (folder.files().size() == 3) return; // the file system ignores case
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.mtl:2", "only in letter case"}, [&] { load_model(path, {}); }));
}

TEST_F(FaultyFiles, ANameInALegacyEncodingIsNamedAsSuch) {
    const Path path = folder.write("a.obj", square + "mtllib caf\xE9.mtl\nusemtl a\nf 1 2 3");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.obj:6", "legacy encoding"}, [&] { load_model(path, {}); }));
}

TEST_F(FaultyFiles, FacesBackToBackEachShowOnTheirOwnSide) {
    const Path ply =
        folder.write("a.ply", ply_start +
                                  "element face 2\nproperty list uchar int vertex_indices\nproperty uchar red\n"
                                  "property uchar green\nproperty uchar blue\n" +
                                  ply_square + "4 0 1 2 3 255 0 0\n4 3 2 1 0 0 0 255\n");
    for (const Path& path : {sample("back_to_back.obj"), ply}) {
        EXPECT_TRUE(is_mostly(centre_of(picture(path)), &Rgba8::r)) << path;
        EXPECT_TRUE(is_mostly(centre_of(picture(path, from_behind)), &Rgba8::b)) << path;
    }
    // A face with no twin stays double-sided.
    folder.write("paint.mtl", read_file(sample("paint.mtl")));
    const Scene scene =
        load_model(folder.write("b.obj", read_file(sample("back_to_back.obj")) + "v 0 0 1\nf 1 2 5\n"), {});
    std::vector<Cull> culling;
    for (const Part& part : scene.nodes[{0}].parts) culling.push_back(scene.materials[part.material].state.cull);
    EXPECT_EQ(culling, (std::vector{Cull::back, Cull::none, Cull::back}));
}

TEST_F(FaultyFiles, PointsThatAScannerMissedAreSkipped) {
    TestModel gltf;
    gltf.accessor(3, {0, 0, 0, 1, 0, 0, NAN, 0, 0, 1, 1, 0, 0, 1, 0});
    for (const Path& path :
         {sample("nan_point.ply"), folder.write("a.obj", square + "v inf 0 1.#QNAN"),
          folder.write("a.glb",
                       gltf.glb(gltf.json(TestModel::one_primitive(R"("mode":0,"attributes":{"POSITION":0})"))))}) {
        warnings.text.clear();
        const Scene scene = load_model(path, {});
        EXPECT_EQ(scene.meshes[{0}].vertices.positions.size(), 4U);
        EXPECT_TRUE(contains(warnings.text, "skipping 1 of 5 points"));
    }
}

TEST_F(FaultyFiles, NanThatNothingReadsDoesNoHarm) {
    for (const Path& path : {sample("unused_nan.gltf"), folder.write("a.obj", square + "vt nan nan\nf 1/2 2/2 3/2")})
        EXPECT_EQ(load_model(path, {}).meshes[{0}].vertices.uvs[0].at(0), glm::vec2(0));
    EXPECT_EQ(warnings.text, "");
}

TEST_F(FaultyFiles, WhatIsLeftOutNeedsLenient) {
    const std::string stl = read_file(sample("attribute_flag.stl"));
    folder.write("a.mtl", "newmtl a\nmapp_Kd a.png");
    for (const auto& [name, bytes, warning] : std::initializer_list<std::array<std::string, 3>>{
             {"a.stl", stl + stl.substr(84, 50), "counts 2 triangles, and the file has room for 3"},
             {"a.ply", ply_start + "element face 0\nproperty list uchar int vertex_indices\n" + ply_square + "3 0 1 2",
              "a.ply:14: the file goes on"},
             {"a.ply", ply_start + "element faces 1\nproperty list uchar int vertex_indices\n" + ply_square + "3 0 1 2",
              "'faces' is not supported"},
             {"a.obj", square + "usemtl a\nf 1 2 3", "no 'mtllib'"},
             {"a.obj", square + "mtllib a.mtl\nusemtl a\nf 1 2 3", "a.mtl:2: 'mapp_Kd' is not supported"}}) {
        warnings.text.clear();
        const Path file = folder.write(name, bytes);
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {warning, "--lenient", "[guess]"}, [&] { load_model(file, {}); }));
        load_model(file, {}, {.lenient = true});
        EXPECT_TRUE(contains(warnings.text, warning));
    }
}

TEST_F(FaultyFiles, GeometryThatNeedsAGuessNeedsLenient) {
    const std::string text_stl = read_file(sample("plate.stl"));
    const std::string ply_faces =
        ply_start + "element face 2\nproperty list uchar int vertex_indices\n" + ply_square + "3 0 1 2\n";
    EXPECT_EQ(
        corners_of(needs_lenient("a.ply", read_file(sample("misspelt_property.ply")), "a.ply:8: expected 'property'")),
        6U);
    EXPECT_EQ(corners_of(needs_lenient("a.gltf", read_file(sample("null_offset.gltf")), "null")), 6U);
    EXPECT_EQ(corners_of(needs_lenient("a.obj", read_file(sample("missing_library.obj")), "not_shipped.mtl")), 6U);
    EXPECT_EQ(corners_of(needs_lenient("a.obj", square + "f 1 2 9\nf 1 2 3", "a.obj:6: index 9")), 3U);
    EXPECT_EQ(corners_of(needs_lenient("a.obj", "v 0 0 x\n" + square + "f 1 2 3\nf 3 4 5", "found 'x'")), 3U);
    EXPECT_EQ(corners_of(needs_lenient("a.obj", square + "v 0 nan 0\nf 1 2 5\nf 1 2 3", "a.obj:6: a position is not")),
              3U);
    EXPECT_EQ(corners_of(needs_lenient("a.stl", read_file(sample("attribute_flag.stl")).substr(0, 150), "cut short")),
              3U);
    EXPECT_EQ(corners_of(needs_lenient("a.stl", text_stl.substr(0, text_stl.rfind("vertex")), "cut short")), 3U);
    EXPECT_EQ(corners_of(needs_lenient("a.ply", ply_faces, "cut short")), 3U);
    EXPECT_EQ(corners_of(needs_lenient("a.ply", ply_faces + "3 0 1 7\n", "index 7")), 3U);

    TestModel gltf;
    gltf.triangle();
    const std::string two =
        R"("meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":5},{"attributes":{"POSITION":0}}]}])";
    EXPECT_EQ(corners_of(needs_lenient("a.glb", gltf.glb(gltf.json(two)), "no accessors[5]")), 3U);
}

TEST_F(FaultyFiles, LenientLeavesOutATextureThatCannotBeRead) {
    const std::string png = encode_png(Image({8, 8}));
    folder.write("cut.png", png.substr(0, png.size() - 20));
    folder.write("scan.tif", std::string("II*\0\10\0\0\0", 8));
    TestModel gltf;
    gltf.triangle();
    for (const std::string name : {"absent.png", "cut.png", "scan.tif"}) {
        folder.write("a.mtl", format_text("newmtl a\nKd 1 0 0\nmap_Ke {0}\nmap_Pm {0}", name));
        const std::string members =
            TestModel::one_primitive(R"("attributes":{"POSITION":0},"material":0)") +
            R"(,"materials":[{"emissiveFactor":[1,1,1],"emissiveTexture":{"index":0},"pbrMetallicRoughness":
            {"metallicRoughnessTexture":{"index":0},"baseColorFactor":[1,0,0,1]}}],"textures":[{"source":0}],"images":[{"uri":")" +
            name + "\"}]";
        for (const Scene& scene : {needs_lenient("a.obj", square + "mtllib a.mtl\nusemtl a\nf 1/1 2/1 3/1", name),
                                   needs_lenient("a.glb", gltf.glb(gltf.json(members)), name)}) {
            const Material& material = scene.materials[{0}];
            EXPECT_TRUE(material.maps.empty() && material.emissive == glm::vec3(0) && material.metallic == 0) << name;
            EXPECT_EQ(material.base_color, glm::vec4(1, 0, 0, 1));
        }
    }
}

TEST_F(FaultyFiles, LenientLiftsNoLimit) {
    TestModel gltf;
    gltf.accessor(R"("componentType":5126,"type":"VEC3","count":60000000)");
    const std::string two =
        R"("meshes":[{"primitives":[{"attributes":{"POSITION":0}},{"attributes":{"POSITION":0}}]}])";
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"primitives[1]", "limit of 100000000 vertices"},
                           [&] { (void)gltf.load(two, {.lenient = true}); }));
}

TEST_F(FaultyFiles, AScenesSettingsReachItsModels) {
    folder.write("a.obj", read_file(sample("missing_library.obj")));
    const Path path = folder.write(
        "a.json",
        R"({"version":1,"settings":{"lenient":true,"color":"#FF0000"},"scene":[{"type":"model","file":"a.obj"}]})");
    EXPECT_TRUE(is_mostly(centre_of(picture(path)), &Rgba8::r));
    EXPECT_TRUE(is_mostly(centre_of(picture(path, {{"color", "#0000FF"}})), &Rgba8::b));
}

} // namespace
} // namespace frameproof
