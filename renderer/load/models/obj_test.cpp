#include "renderer/core/text.h"
#include "renderer/image/png.h"
#include "renderer/load/models/model.h"
#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

constexpr std::string_view obj_corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

Scene obj_scene(std::string_view text) {
    return parse_model(text, "test.obj", {});
}

Mesh obj_mesh(std::string_view after_corners) {
    return obj_scene(std::string(obj_corners) += after_corners).meshes[{0}];
}

TEST(Obj, JoinsSeparateIndicesAndFlipsV) {
    const Mesh mesh = obj_mesh("vt 0.25 0.25\nvt 1\nvn 0 0 2\nf 1/1/1 2/1/1 3/2/1\nf -3/-1/-1 -1/-1/-1 -2/-2/-1");
    EXPECT_EQ(mesh.indices, (std::vector<uint32_t>{0, 1, 2, 3, 2, 1}));
    EXPECT_EQ(mesh.vertices.uvs[0], (std::vector<glm::vec2>{{0.25F, 0.75F}, {0.25F, 0.75F}, {1, 1}, {1, 1}}));
    EXPECT_EQ(mesh.vertices.normals.at(3), glm::vec3(0, 0, 1));
}

TEST(Obj, ReadsTextAsEditorsSaveIt) {
    const std::string clean = "v 0 0 0\nv 1 0 0 # right\n\n\tv  0\t+1.E0 0 1\nf 1 2 \\\n 3";
    std::string utf16 = "\xFF\xFE";
    for (const char letter : clean) utf16 += {letter, '\0'};
    for (const std::string& text :
         {clean, utf16, "\xEF\xBB\xBF" + clean, replace_all(clean, "\n", " \r\n"), replace_all(clean, "\n", "\r")})
        EXPECT_EQ(obj_scene(text).meshes[{0}].vertices.positions, obj_mesh("f 1 2 3").vertices.positions);
}

TEST(Obj, SmoothsOnlyWithinAGroup) {
    const auto normal = [](const std::string& first, const std::string& second) {
        const Mesh mesh = obj_mesh("v 0 0 1\ns " + first + "\nf 1 2 3\ns " + second + "\nf 1 3 4");
        return mesh.vertices.normals.empty() ? glm::vec3(0) : mesh.vertices.normals[0];
    };
    EXPECT_LT(glm::distance(normal("1", "1"), glm::normalize(glm::vec3(1, 0, 1))), 1e-6);
    EXPECT_EQ(normal("1", "2"), glm::vec3(0, 0, 1));
    EXPECT_EQ(normal("off", "0"), glm::vec3(0));
}

TEST(Obj, ReadsLinesAndColouredClouds) {
    EXPECT_EQ(obj_mesh("l 1 2 3").indices, (std::vector<uint32_t>{0, 1, 1, 2}));
    for (const char* text : {"v 0 0 0 1 0.50196 0", "v 0 0 0 255 128 0"}) {
        const Mesh cloud = obj_scene(text).meshes[{0}];
        EXPECT_EQ(cloud.topology, Topology::points);
        EXPECT_LT(glm::distance(cloud.vertices.colors.at(0), glm::vec4(1, 0.21586, 0, 1)), 1e-4);
    }
}

TEST(Obj, KeepsDetailFarFromTheOrigin) {
    const Scene scene = obj_scene("v 5000000.001 0 0\nv 5000000.002 0 0");
    EXPECT_NEAR(scene.nodes[{0}].transform.translation.x + scene.meshes[{0}].vertices.positions[1].x, 5000000.002,
                1e-8);
}

TEST(Obj, RefusesBrokenTextByLine) {
    for (const auto& [text, cause] : {std::pair{"f 1 2 4", "index 4 is out of range"},
                                      {"f 0 1 2", "index 0 is out of range"},
                                      {"f 1 2 -4", "index -4 is out of range"},
                                      {"f 1//1 2//1 3//1", "0 normals"},
                                      {"f 1 2", "at least 3"},
                                      {"f 1 2 x", "found 'x'"},
                                      {"v 1 nan 0\nf 1 2 4", "finite"},
                                      {"v 1e39 0 0", "range of a float"},
                                      {"v 0,5 0 0", "decimal point"},
                                      {"v 1 2", "cut short"},
                                      {"v\u00A01 2 3", "no-break space"},
                                      {"mtllib absent.mtl\nusemtl a\nf 1 2 3", "absent.mtl: no such file"}}) {
        const std::string_view statement = text;
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"test.obj:4:", cause}, [&] { obj_mesh(statement); }));
    }
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"nothing to draw"}, [] { obj_scene("# nothing"); }));
}

class Mtl : public testing::Test {
protected:
    const Material& load(const std::string& statements, const FileReader& files = {}) {
        folder.write("model/my things.mtl", "\xEF\xBB\xBFnewmtl #1 Paint \r\n" + statements);
        scene = load_model(folder.write("model/a.OBJ", std::string(obj_corners) +
                                                           "mtllib my things.mtl\nusemtl #1 Paint\n"
                                                           "vt 0 0\nvt 1 0\nvt 0 1\ns 1\nf 1/1 2/2 3/3"),
                           files);
        return scene.materials[scene.nodes[{0}].parts.at(0).material];
    }
    void write_image(std::string_view name, const std::vector<Rgba8>& row) const {
        Image image({static_cast<int>(row.size()), 1});
        image.pixels = row;
        folder.write(name, encode_png(image));
    }
    [[nodiscard]] Rgba8 texel(Map map, int x = 0) const {
        return scene.images[scene.textures[scene.materials[{0}].maps.at(map).texture].image].at(x, 0);
    }

    TempFolder folder;
    Scene scene;
};

TEST_F(Mtl, ConvertsFactors) {
    const Material& material = load("Kd 0.25\nKe 2 0 0\nNs 30\nd 0.5");
    EXPECT_EQ(material.base_color, glm::vec4(0.25F, 0.25F, 0.25F, 0.5F));
    EXPECT_EQ(material.emissive, glm::vec3(2, 0, 0));
    EXPECT_FLOAT_EQ(material.roughness, 0.5F);
    EXPECT_TRUE(material.state.blend && material.metallic == 0);
    EXPECT_EQ(load("Ns 30\nPr 0\nPm 1").roughness, 0);
    EXPECT_EQ(load("Tr 0.25").base_color.a, 0.75F);
}

TEST_F(Mtl, FindsTexturesAsExportersNameThem) {
    write_image("maps/old wood.png", {{1, 2, 3, 255}});
    write_image("model/wood.png", {{1, 2, 3, 255}});
    for (const char* statement : {"map_Kd ..\\maps\\old wood.png", "MAP_KD -clamp on \"../maps/old wood.png\"",
                                  "Kd 0 0 0\nmap_Kd C:\\Users\\me\\wood.png", "map_Kd /Users/me/wood.png",
                                  "map_Kd -cc on -mm 0 1 wood.png -blendu off"}) {
        EXPECT_EQ(load(statement).base_color, glm::vec4(1));
        EXPECT_EQ(texel(Map::base_color), (Rgba8{1, 2, 3, 255}));
    }
    // OBJ's (1, 1) scales and moves to (2.5, 3.25), and V is flipped before and after.
    EXPECT_EQ(load("map_Kd -s 2 3 -o 0.5 0.25 wood.png").maps.at(Map::base_color).transform.matrix(0) *
                  glm::vec3(1, 0, 1),
              glm::vec3(2.5F, 1 - 3.25F, 1));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"things.mtl:2:", "confined"},
                           [&] { load("map_Kd ../maps/old wood.png", FileReader::within(folder / "model")); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"things.mtl:2:", "absent.png"}, [&] { load("map_Kd absent.png"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"things.mtl:2:", "found 'red'"}, [&] { load("Kd red"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"things.mtl:2:", "no-break space"}, [&] { load("Kd\u00A01 0 0"); }));
}

TEST_F(Mtl, LooksForAStaleTextureBelowTheModelsFolder) {
    const CapturedWarnings warnings;
    write_image("model/textures/old/Wood.PNG", {{1, 2, 3, 255}});
    write_image("model/.backup/wood.png", {{4, 4, 4, 255}});
    write_image("elsewhere/wood.png", {{5, 5, 5, 255}});
    for (const char* statement : {"map_Kd D:\\art\\wood.png", "map_Kd ../gone/wood.png", "map_Kd wood.png"}) {
        load(statement);
        EXPECT_EQ(texel(Map::base_color), (Rgba8{1, 2, 3, 255}));
    }
    EXPECT_TRUE(contains(warnings.text, "textures/old/Wood.PNG"));
    write_image("model/new/wood.png", {{6, 6, 6, 255}});
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"things.mtl:2:", "new/wood.png and", "old/Wood.PNG"},
                           [&] { load("map_Kd gone/wood.png"); }));
    load("map_Kd new/wood.png");
    EXPECT_EQ(texel(Map::base_color), (Rgba8{6, 6, 6, 255}));
}

TEST_F(Mtl, TellsCutOutsFromTranslucency) {
    write_image("model/leaf.png", {{9, 9, 9, 0}, {9, 9, 9, 255}});
    write_image("model/haze.png", {{128, 128, 128, 255}});
    EXPECT_EQ(load("map_d leaf.png").alpha_cutoff, 0.5F);
    EXPECT_EQ(texel(Map::opacity, 1).r, 255);
    EXPECT_FALSE(load("map_Kd leaf.png\nmap_d leaf.png").maps.contains(Map::opacity));
    EXPECT_TRUE(load("map_d haze.png").state.blend);
}

TEST_F(Mtl, TellsHeightsFromNormals) {
    write_image("model/normals.png", {{100, 128, 250, 255}});
    EXPECT_EQ(load("map_Bump -bm 2 normals.png").normal_scale, 2);
    EXPECT_EQ(texel(Map::normal), (Rgba8{100, 128, 250, 255}));
    EXPECT_EQ(scene.meshes[{0}].vertices.tangents.at(0), glm::vec4(1, 0, 0, 1));

    // A rise of one hundredth of 200 texels, over two texels, is a slope of 45 degrees.
    std::vector<Rgba8> step(100, {0, 0, 0, 255});
    step.resize(200, {255, 255, 255, 255});
    write_image("model/heights.png", step);
    load("bump heights.png");
    EXPECT_TRUE(is_near(texel(Map::normal, 100), {37, 128, 218, 255}));
    EXPECT_TRUE(is_near(texel(Map::normal, 50), {128, 128, 255, 255}));
}

TEST_F(Mtl, PacksRoughnessAndMetalness) {
    write_image("model/rough.png", {{10, 10, 10, 255}, {20, 20, 20, 255}});
    write_image("model/metal.png", {{30, 30, 30, 255}});
    EXPECT_EQ(load("map_Pr rough.png\nmap_Pm metal.png").metallic, 1);
    EXPECT_EQ(texel(Map::metallic_roughness, 1), (Rgba8{255, 20, 30, 255}));
}

} // namespace
} // namespace frameproof
