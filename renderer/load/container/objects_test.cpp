#include "renderer/load/container/test_scenes.h"

#include "renderer/scene/shapes.h"

#include <cmath>
#include <set>

namespace frameproof {
namespace {

struct Objects : testing::Test, SceneFolder {};

TEST_F(Objects, RotationIsAboutXThenYThenZAfterTheScale) {
    const Scene scene = load(R"({"type": "group", "position": [10, 0, 0], "rotation": [90, 90, 0], "scale": [1, 2, 1],
                                 "children": [{"type": "box", "position": [0, 1, 0]}]})");
    EXPECT_LT(glm::distance(origins_of(scene).at(0), glm::vec3(12, 0, 0)), 1e-6);
}

TEST_F(Objects, AHundredThousandInstancesAreOnePart) {
    const Scene scene =
        load(R"({"type": "instances", "grid": [100, 10, 100], "spacing": [2, 3, 4], "of": {"type": "box"}})");
    EXPECT_EQ(parts_of(scene).size(), 1U);
    const std::vector<glm::vec3> origins = origins_of(scene);
    ASSERT_EQ(origins.size(), 100'000U);
    EXPECT_EQ(origins.front(), glm::vec3(-99, -13.5, -198));
    EXPECT_EQ(origins.back(), glm::vec3(99, 13.5, 198));
}

TEST_F(Objects, TenThousandCopiesTakeAHundredMaterials) {
    const Scene scene = load(R"({"type": "copies", "grid": [100, 1, 100], "tints": 100, "of": {"type": "box"}})");
    std::set<std::array<float, 3>> colors;
    for (const Part& part : parts_of(scene)) {
        const glm::vec4 color = scene.materials[part.material].base_color;
        colors.insert({color.r, color.g, color.b});
    }
    EXPECT_EQ(parts_of(scene).size(), 10'000U);
    EXPECT_EQ(colors.size(), 100U);
    EXPECT_EQ(scene.meshes.size(), 1U);
}

TEST_F(Objects, InstancesWithinInstancesMultiply) {
    const Scene scene = load(R"({"type": "instances", "positions": [[0, 0, 0], [0, 0, 7]], "of":
        {"type": "instances", "grid": [2, 1, 1], "scale": 2, "of": {"type": "box", "position": [0, 1, 0]}}})");
    EXPECT_EQ(origins_of(scene), (std::vector<glm::vec3>{{-1, 2, 0}, {1, 2, 0}, {-1, 2, 7}, {1, 2, 7}}));
    EXPECT_TRUE(
        refuses(R"({"type": "instances", "of": {"type": "box", "spin": 1}})", "", {"scene[0].of", "use 'copies'"}));
}

TEST_F(Objects, CopiesStandOnTheirGround) {
    const Scene scene = load(
        R"({"type": "instances", "count": 200, "spread": [300, 0, 300], "altitudes": [5, 99], "of": {"type": "box"},
        "ground": {"type": "hills", "position": [20, 5, 0], "size": 200, "segments": 4}})");
    const Hills hills{.height = 12, .wavelength = 50, .octaves = 3};
    const std::vector<glm::vec3> origins = origins_of(scene);
    EXPECT_GT(origins.size(), 10U);
    for (const glm::vec3& origin : origins) {
        EXPECT_NEAR(origin.y, 5 + hills.height_at({origin.x - 20, origin.z}), 1e-3);
        EXPECT_TRUE(origin.y >= 5 && std::abs(origin.x - 20) <= 100 && std::abs(origin.z) <= 100);
    }
    EXPECT_TRUE(
        refuses(R"({"type": "copies", "of": {"type": "box"}, "ground": {"type": "box"}})", "", {"expected hills"}));
}

TEST_F(Objects, EachPlacingOfAModelSharesItsMeshesAndHasItsOwnMotion) {
    std::filesystem::copy_file(source_path("golden/scenes/lighthouse.glb"), *this / "Light house.GLB");
    const Scene alone = *load_input(*this / "Light house.GLB").scene;
    const std::string_view components = R"("tower": {"type": "model", "file": "Light house.GLB"})";
    const Scene scene = load(
        R"({"type": "box"}, "tower", {"type": "group", "position": [9, 0, 0], "children": ["tower"]})", components);
    EXPECT_EQ(scene.meshes.size(), alone.meshes.size() + 1);
    EXPECT_EQ(origins_of(scene).back(), glm::vec3(9, 11.5, 0));
    ASSERT_EQ(scene.motions.size(), 2U);
    const Node& lamp = scene.nodes[scene.motions[1].channels.at(0).node];
    EXPECT_EQ(&lamp, &*(scene.nodes.end() - 1));
    EXPECT_EQ(scene.materials[lamp.parts.at(0).material].emissive.r, 1);
    EXPECT_EQ(scene.meshes[lamp.parts.at(0).mesh].vertices.positions.size(), 24U);

    EXPECT_TRUE(load(R"("tower")", components, {{"set", "tower.animation=none"}}).motions.empty());
    EXPECT_TRUE(refuses(R"("tower")", components, {"tower.animation", "did you mean 'sweep'?"},
                        {{"set", "tower.animation=swep"}}));
}

TEST_F(Objects, TheOutermostMaterialWins) {
    const Scene scene = load(R"({"type": "group", "material": {"type": "unlit"}, "children": ["box"]}, "box")",
                             R"("box": {"type": "box", "material": {"type": "blinn_phong"}})");
    EXPECT_EQ(scene.materials[parts_of(scene).at(0).material].shading, Shading::unlit);
    EXPECT_EQ(scene.materials[parts_of(scene).at(1).material].shading, Shading::blinn_phong);
}

TEST_F(Objects, ValuesThatDoNotGoTogetherAreRefused) {
    const std::pair<std::string_view, std::string_view> mistakes[] = {
        {R"("type": "mesh", "positions": [0,0,0, 1,0,0, 0,1,0], "indices": [0, 1, 3])",
         "index 3 is past the 3 positions"},
        {R"("type": "mesh", "positions": [0,0,0, 1,0,0])", "2 vertices do not make whole triangles"},
        {R"("type": "mesh", "positions": [0,0,0, 1,0])", "a multiple of 3"},
        {R"("type": "mesh", "positions": [0,0,0, 1,0,0, 0,1,0], "uvs": [0, 0])", "each of the 3 positions, found 1"},
        {R"("type": "water", "step": 0.2)", "must be below 0.1768"},
        {R"("type": "water", "segments": 2000, "warm_up": 9999)", "too long to simulate"},
        {R"("type": "sphere", "segments": 2)", "at least 3 steps"},
        {R"("type": "camera", "position": 1, "target": 1)", "no direction"},
        {R"("type": "camera", "near": 2, "far": 1)", "beyond 'near'"},
        {R"("type": "point_light", "falloff": "linear")", "needs a range"},
        {R"("type": "spot_light", "inner_angle": 50)", "less than outer_angle"},
        {R"("type": "copies", "of": {"type": "box"}, "grid": 2, "count": 2)", "cannot be used with 'grid'"},
        {R"("type": "copies", "count": 2, "of": {"type": "fog", "color": 1, "range": 1})", "already has fog"},
        {R"("type": "box", "material": {"type": "unlit", "blend": {"source": "src1_color"}})", "SV_Target1"},
        {R"("type": "box", "material": {"type": "unlit", "color": "red"})", "expected '#RRGGBB'"},
        {R"("type": "box", "path": {"times": [1, 0], "positions": [0,0,0, 1,1,1]})", "rising order"},
        {R"("type": "compute_pass", "shader": "a", "resources": {"b": {"type": "buffer", "bytes": 6}})",
         "multiple of 4"}};
    for (const auto& [definition, cause] : mistakes)
        EXPECT_TRUE(refuses(format_text("{{{}}}", definition), "", {"scene.json:2:", cause}));
}

} // namespace
} // namespace frameproof
