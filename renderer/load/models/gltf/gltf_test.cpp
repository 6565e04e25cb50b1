#include "renderer/load/models/gltf/test_model.h"

namespace frameproof {
namespace {

class Gltf : public testing::Test {
protected:
    Gltf() { model.triangle(); }
    Scene load(std::string_view members, const ModelOptions& choice = {}) const {
        return model.load(format_text("{},{}", TestModel::one_primitive(), members), choice);
    }

    TestModel model;
};

TEST_F(Gltf, PutsParentsBeforeChildren) {
    const Scene scene = load(R"("nodes":[{"mesh":0,"rotation":[0,0,2,0],"scale":[1,2,3]},
        {"children":[0],"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,10000000.25,0,0,1]}])");
    ASSERT_EQ(scene.nodes.size(), 2U);
    EXPECT_EQ(scene.nodes[{0}].matrix.value()[3].x, 10000000.25);
    EXPECT_EQ(scene.nodes[{1}].parent.index, 0U);
    EXPECT_EQ(scene.nodes[{1}].transform.matrix() * glm::dvec4(1), glm::dvec4(-1, -2, 3, 1));
}

TEST_F(Gltf, FollowsAChainTooDeepForRecursion) {
    std::string nodes;
    for (int i = 1; i < 50'000; ++i) nodes += format_text(R"({{"children":[{}]}},)", i);
    EXPECT_EQ(load(R"("nodes":[)" + nodes + R"({"mesh":0}])").nodes.size(), 50'000U);
}

TEST_F(Gltf, ShowsOnlyTheChosenScene) {
    const std::string_view members = R"("nodes":[{"mesh":0,"translation":[1,0,0]},{"mesh":0,"translation":[2,0,0]}],
        "scene":1,"scenes":[{"name":"day","nodes":[0]},{"name":"night","nodes":[1]}])";
    const auto shown = [&](const ModelOptions& choice) {
        const Scene scene = load(members, choice);
        EXPECT_EQ(scene.nodes.size(), 1U);
        return scene.nodes[{0}].transform.translation.x;
    };
    EXPECT_EQ(shown({}), 2);
    EXPECT_EQ(shown({"day"}), 1);
    EXPECT_EQ(shown({"0"}), 1);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"no scene 'nigth'", "'night'"}, [&] { shown({"nigth"}); }));
}

TEST_F(Gltf, ChoosesAMaterialVariant) {
    const std::string members = TestModel::one_primitive(R"("attributes":{"POSITION":0},"material":0,
        "extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[1]}]}})") +
                                R"(,"materials":[{},{"emissiveFactor":[1,0,0]}],
        "extensions":{"KHR_materials_variants":{"variants":[{"name":"cold"},{"name":"hot"}]}})";
    const auto red = [&](const char* variant) { return model.load(members, {{}, variant}).materials[{0}].emissive.r; };
    EXPECT_EQ(red("cold"), 0);
    EXPECT_EQ(red("hot"), 1);
    EXPECT_EQ(red("1"), 1);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"no variant '2'"}, [&] { red("2"); }));
}

TEST_F(Gltf, ListsCamerasInTheFilesOrder) {
    const Scene scene = load(R"("nodes":[{"mesh":0,"camera":1,"name":"top"},{"camera":0}],"cameras":[
        {"name":"main","type":"perspective","perspective":{"yfov":0.5,"aspectRatio":1.5,"znear":0.25}},
        {"type":"orthographic","orthographic":{"xmag":1,"ymag":3,"znear":0,"zfar":9}}])");
    const Camera& first = scene.cameras[{0}];
    EXPECT_EQ(std::tuple(first.name, first.node.index, first.vertical_fov), std::tuple("main", 1U, 0.5));
    EXPECT_EQ(first.near_plane, 0.25);
    EXPECT_FALSE(first.far_plane);
    EXPECT_EQ(scene.cameras[{1}].name, "top");
    EXPECT_EQ(scene.cameras[{1}].orthographic_height, 6);
    EXPECT_EQ(first.aspect_ratio, 1.5);
    EXPECT_EQ(scene.cameras[{1}].aspect_ratio, 1.0 / 3);
}

TEST_F(Gltf, ReadsLights) {
    const Scene scene = load(R"("nodes":[{"mesh":0,"extensions":{"KHR_lights_punctual":{"light":0}}}],
        "extensions":{"KHR_lights_punctual":{"lights":[
            {"type":"spot","color":[1,0.5,0],"intensity":8,"range":3,"spot":{"innerConeAngle":0.25}}]}})");
    const Light& light = scene.lights[scene.nodes[{0}].light];
    EXPECT_EQ(light.kind, Light::Kind::spot);
    EXPECT_EQ(light.color, glm::vec3(8, 4, 0));
    EXPECT_EQ(light.range, 3);
    EXPECT_EQ(light.inner_cone, 0.25F);
    EXPECT_FLOAT_EQ(light.outer_cone, glm::radians(45.0F));
}

TEST_F(Gltf, PlacesInstancesByScaleThenRotationThenTranslation) {
    model.accessor(3, {10, 0, 0});
    model.accessor<int8_t>(4, {0, 0, 127, 0}, R"(,"normalized":true)");
    model.accessor(3, {1, 2, 3});
    const Scene scene = load(R"("nodes":[{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":
        {"attributes":{"TRANSLATION":1,"ROTATION":2,"SCALE":3}}}}])");
    EXPECT_EQ(scene.instances[scene.nodes[{0}].instances].at(0) * glm::vec4(1), glm::vec4(9, -2, 3, 1));
}

TEST_F(Gltf, BringsJointsFromOutsideTheSceneWithoutTheirMeshes) {
    model.accessor<uint8_t>(4, std::vector<uint8_t>(12));
    model.accessor(4, std::vector<float>(12, 1));
    model.accessor(16, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 5, 6, 1});
    const Scene scene =
        model.load(TestModel::one_primitive(R"("attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2})") +
                   R"(,"nodes":[{"mesh":0,"skin":0},{"mesh":0}],"scenes":[{"nodes":[0]}],
                                      "skins":[{"joints":[1],"inverseBindMatrices":3}])");
    const Skin& skin = scene.skins[scene.nodes[{0}].skin];
    EXPECT_TRUE(scene.nodes[skin.joints.at(0)].parts.empty());
    EXPECT_EQ(skin.inverse_binds.at(0)[3], glm::dvec4(4, 5, 6, 1));
}

TEST_F(Gltf, ReadsMorphTargetsAndTheirAnimation) {
    model.accessor(1, {0, 2});
    model.accessor<uint8_t>(1, {0, 255, 255, 0}, R"(,"normalized":true)");
    const Scene scene = model.load(R"("meshes":[{"weights":[0.5,0.25],"primitives":[
            {"attributes":{"POSITION":0},"targets":[{"POSITION":0},{"NORMAL":0}]}]}],
        "animations":[{"name":"blink","samplers":[{"input":1,"output":2,"interpolation":"STEP"}],
            "channels":[{"sampler":0,"target":{"node":0,"path":"weights"}},{"sampler":0,"target":{"path":"pointer"}}]}])");
    EXPECT_EQ(scene.nodes[{0}].weights, (std::vector<float>{0.5F, 0.25F}));
    EXPECT_EQ(scene.meshes[{0}].morph_targets.at(0).positions.at(1), glm::vec3(1, 0, 0));
    EXPECT_TRUE(scene.meshes[{0}].morph_targets.at(1).normals.empty());
    ASSERT_EQ(scene.animations[{0}].channels.size(), 1U);
    const Channel& channel = scene.animations[{0}].channels[0];
    EXPECT_EQ(channel.interpolation, Channel::Interpolation::step);
    EXPECT_EQ(channel.values, (std::vector<float>{0, 1, 1, 0}));
}

TEST_F(Gltf, SplitsTheMatrixOfAnAnimatedNode) {
    model.accessor(1, {0, 1, 2});
    const Node node = load(R"("nodes":[{"mesh":0,"matrix":[0,2,0,0,3,0,0,0,0,0,4,0,5,6,7,1]}],
        "animations":[{"samplers":[{"input":1,"output":0}],
                       "channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}])")
                          .nodes[{0}];
    EXPECT_FALSE(node.matrix);
    EXPECT_LT(glm::distance(node.transform.matrix() * glm::dvec4(1), glm::dvec4(8, 8, 11, 1)), 1e-12);
}

TEST_F(Gltf, WarnsOnceOfAnOptionalExtension) {
    const CapturedWarnings warnings;
    load(R"("extensionsUsed":["ACME_fur","KHR_materials_sheen","ACME_fur"])");
    EXPECT_TRUE(contains(warnings.text, "optional extension ACME_fur"));
    EXPECT_EQ(warnings.text.find("ACME"), warnings.text.rfind("ACME"));
    EXPECT_FALSE(contains(warnings.text, "sheen"));
}

std::string point_with_buffer(std::string_view uri) {
    return format_text(R"({{"asset":{{"version":"2.0"}},"buffers":[{{"byteLength":3,"uri":"{}"}}],
        "bufferViews":[{{"buffer":0,"byteLength":3}}],"nodes":[{{"mesh":0}}],
        "accessors":[{{"bufferView":0,"componentType":5121,"type":"VEC3","count":1}}],{}}})",
                       uri, TestModel::one_primitive(R"("mode":0,"attributes":{"POSITION":0})"));
}

TEST(GltfUri, FindsDataHoweverItIsNamed) {
    const TempFolder folder;
    folder.write("data/größe 100%.bin", "foo");
    for (const char* uri :
         {"data:application/octet-stream;base64,Zm9v", "data:;base64,Zm9vYg==", "data:,f%6Fo",
          "../data/gr%C3%B6%c3%9fe%20100%25.bin", "../data/größe 100%.bin", R"(..\\data\\größe 100%.bin)"}) {
        const Scene scene = load_model(folder.write("models/POINT.GLTF", "\xEF\xBB\xBF" + point_with_buffer(uri)), {});
        EXPECT_EQ(scene.meshes[{0}].vertices.positions.at(0), glm::vec3('f', 'o', 'o')) << uri;
    }
}

TEST(GltfUri, RefusesWhatItCannotOrMayNotRead) {
    const TempFolder folder;
    folder.write("outside.bin", "foo");
    folder.write("models/short.bin", "fo");
    folder.write("models/lfs.bin", "version https://git-lfs.github.com/spec/v1\n");
    for (const auto& [uri, cause] : {std::pair{"../outside.bin", "confined"},
                                     {"%2E%2E%2Foutside.bin", "confined"},
                                     {"absent.bin", "no such file"},
                                     {"short.bin", "cut short"},
                                     {"lfs.bin", "Git LFS"},
                                     {"a%00b", "not the name of a file"},
                                     {"https://example.invalid/a.bin", "network address"},
                                     {"data:;base64,Zm*v", "not base64"}}) {
        const Path path = folder.write("models/point.gltf", point_with_buffer(uri));
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"point.gltf:1:", "buffers[0]", cause},
                               [&] { load_model(path, FileReader::within(folder / "models")); }));
    }
}

} // namespace
} // namespace frameproof
