#include "renderer/load/container/test_scenes.h"

namespace frameproof {
namespace {

struct SceneVersion1 : testing::TestWithParam<const char*> {
    Input input = load_input(source_path("renderer/load/container/samples") / GetParam());
    const Scene& scene = *input.scene;
};

TEST_P(SceneVersion1, KeepsItsMeaning) {
    EXPECT_EQ(input.settings.size, (Size{320, 200}));
    EXPECT_EQ(input.settings.background, (Rgba8{0x10, 0x20, 0x30, 255}));
    EXPECT_EQ(scene.meshes.size(), 4U);
    EXPECT_EQ(origins_of(scene).at(1), glm::vec3(1, 2, 3));
    EXPECT_EQ(scene.motions.at(0).loop_seconds, 4);

    const Material& glaze = scene.materials[parts_of(scene).at(0).material];
    const StencilFace equal{.compare = Compare::equal};
    EXPECT_EQ(glaze.base_color, glm::vec4(1, 0, 0, 0.5));
    EXPECT_EQ(glaze.state, (RenderState{.cull = Cull::none,
                                        .depth_write = false,
                                        .stencil = Stencil{equal, equal, 3},
                                        .blend = Blend{},
                                        .write_mask = 4 | 8}));
    EXPECT_EQ(glaze.maps.at(Map::base_color).transform.scroll, glm::vec2(0.5, 0));
    EXPECT_EQ(scene.textures[{0}].sampler.wrap_v, Wrap::mirror);

    EXPECT_EQ(scene.lights[{0}].color, glm::vec3(2));
    EXPECT_FLOAT_EQ(scene.lights[{0}].outer_cone, glm::radians(30.0F));
    EXPECT_EQ(scene.lights[{0}].shadow_size, 2048);
    EXPECT_EQ(scene.fog.color, glm::vec4(0.7, 0.7, 0.7, 1));
    EXPECT_EQ(scene.cameras[{0}].name, "main");
}

// These values were recorded from the first release. Users' goldens depend on them.
TEST_P(SceneVersion1, KeepsWhatItsSeedsGive) {
    EXPECT_EQ(scene.images[{0}].at(1, 2).r, 198);
    EXPECT_NEAR(origins_of(scene).at(3).x, -1.719233, 1e-5);
    EXPECT_NEAR(scene.meshes[{2}].vertices.positions.at(1).y, -2.245842, 1e-5);

    Mesh water = scene.meshes[{3}];
    WaveSimulation(water.waves.value_or(Waves{})).displace(2, water.vertices.positions, water.vertices.normals);
    EXPECT_NEAR(water.vertices.positions.at(30).y, -0.398140, 1e-5);
}

INSTANTIATE_TEST_SUITE_P(Samples, SceneVersion1, testing::Values("scene_v1.json", "scene_v1.xml"));

} // namespace
} // namespace frameproof
