// KHR_animation_pointer, KHR_node_visibility and the newer material extensions, from the file to the pixel.
#include "renderer/load/load.h"
#include "renderer/load/models/gltf/test_model.h"
#include "renderer/scene/pose.h"
#include "renderer/testing/rendering.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace frameproof {
namespace {

class GltfExtensions : public testing::Test {
protected:
    /// Accessors 0 to 2 are a square's positions, normals and texture coordinates; 3 holds the times 0 and 2.
    GltfExtensions() {
        model.accessor(3, {-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0});
        model.accessor(3, {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1});
        model.accessor(2, {0, 1, 1, 1, 0, 0, 1, 0});
        model.accessor(1, {0, 2});
    }

    void animate(std::string_view pointer, size_t width, const std::vector<float>& keys,
                 std::string_view how = "LINEAR") {
        model.accessor(width, keys);
        samplers.push_back(format_text(R"({{"input":3,"output":{},"interpolation":"{}"}})", 4 + channels.size(), how));
        channels.push_back(format_text(
            R"({{"sampler":{},"target":{{"path":"pointer","extensions":{{"KHR_animation_pointer":{{"pointer":"{}"}}}}}}}})",
            channels.size(), pointer));
    }

    /// `more` is top-level members, each after a comma.
    Path write(std::string_view material, std::string_view more = "") {
        const std::string members =
            TestModel::one_primitive(R"("mode":5,"attributes":{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2},"material":0)") +
            format_text(R"(,"materials":[{{{}}}],"animations":[{{"samplers":[{}],"channels":[{}]}}]{})", material,
                        join(samplers, ","), join(channels, ","), more);
        return folder.write("a.glb", model.glb(model.json(members)));
    }

    /// The square, and a sun whose node has that rotation.
    static std::string under_sun(std::string_view rotation, double intensity) {
        return format_text(
            R"(,"extensions":{{"KHR_lights_punctual":{{"lights":[{{"type":"directional","intensity":{}}}]}}}},
            "nodes":[{{"mesh":0}},{{"rotation":{},"extensions":{{"KHR_lights_punctual":{{"light":0}}}}}}])",
            intensity, rotation);
    }

    /// Expects that colour at the centre from both renderers.
    static void expect_centre(const Path& path, const Options& options, Rgba8 expected, int levels = 1) {
        for (const char* renderer : {"raster", "path"}) {
            const Options all = head_on({{"size", "3x3"},
                                         {"fov", "1"},
                                         {"env", "none"},
                                         {"renderer", renderer},
                                         {"samples", "16"},
                                         {"allow-blank", "true"}})
                                    .under(options);
            EXPECT_TRUE(is_near(centre_of(render_file(path, all)), expected, levels)) << renderer;
        }
    }

    static Rgba8 grey(double value) { return encoded(value, value, value); }

    static constexpr std::string_view unlit = R"("extensions":{"KHR_materials_unlit":{}})";
    TestModel model;
    std::vector<std::string> samplers;
    std::vector<std::string> channels;
    TempFolder folder;
};

TEST_F(GltfExtensions, APointerAnimatesAMaterialUnlessItIsIgnored) {
    animate("/materials/0/pbrMetallicRoughness/baseColorFactor", 4, {0, 0, 1, 1, 1, 0, 0, 1});
    const Path path = write(unlit);
    expect_centre(path, {{"time", "0.5"}}, encoded(0.25, 0, 0.75));
    expect_centre(path, {{"time", "0.5"}, {"ignore-extension", "KHR_animation_pointer"}}, grey(1));
    const Path scene = folder.write(
        "a.json", R"({"version":1,"scene":[{"type":"box","position":[9,0,0]},{"type":"model","file":"a.glb"}]})");
    EXPECT_TRUE(is_near(centre_of(render_file(scene, head_on({{"time", "0.5"}}))), encoded(0.25, 0, 0.75)));
}

TEST_F(GltfExtensions, PointersReachLightsCamerasTransformsAndBothPartsOfAProduct) {
    animate("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", 1, {0, 8});
    animate("/materials/0/emissiveFactor", 3, {0, 0, 0, 1, 0.5, 0});
    animate("/materials/0/extensions/KHR_materials_clearcoat/clearcoatFactor", 1, {0, 1});
    animate("/materials/0/emissiveTexture/extensions/KHR_texture_transform/offset", 2, {0, 0, 1, 3});
    animate("/extensions/KHR_lights_punctual/lights/0/color", 3, {1, 1, 1, 0, 0, 1});
    animate("/cameras/0/perspective/yfov", 1, {1, 2});
    animate("/nodes/0/translation", 3, {0, 0, 0, 4, 0, 0});
    animate("/materials/0/doubleSided", 1, {0, 1});
    folder.write("a.png", read_file(source_path("renderer/testing/cases/sky.png")));
    const CapturedWarnings warnings;
    const DiagnosticLog lenient(Policy().allow(DiagnosticKind::guess));
    const Input input =
        load_input(write(R"("emissiveTexture":{"index":0})", R"(,"textures":[{"source":0}],"images":[{"uri":"a.png"}],
        "cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":1}}],
        "extensions":{"KHR_lights_punctual":{"lights":[{"type":"point","intensity":6}]}},
        "nodes":[{"mesh":0,"camera":0,"extensions":{"KHR_lights_punctual":{"light":0}}}])"));
    EXPECT_TRUE(contains(warnings.text, "/materials/0/doubleSided is not supported"));
    const Scene& scene = *input.scene;
    const Pose pose(scene, input.settings, 1);
    const Material& material = pose.animated(scene.materials[{0}]);
    EXPECT_EQ(material.emissive, glm::vec3(2, 1, 0));
    EXPECT_EQ(material.clearcoat, 0.5F);
    EXPECT_GT(scene.materials[{0}].clearcoat, 0) << "or its shader would have no coat";
    EXPECT_EQ(material.maps.at(Map::emissive).transform.offset, glm::vec2(0.5, 1.5));
    EXPECT_EQ(pose.light({0}).color, glm::vec3(3, 3, 6));
    EXPECT_EQ(pose.animated(scene.cameras[{0}]).vertical_fov, 1.5);
    EXPECT_EQ(pose.world({0})[3].x, 2);
}

TEST_F(GltfExtensions, AHiddenNodeHidesAllBelowItUntilAnAnimationShowsIt) {
    animate("/nodes/0/extensions/KHR_node_visibility/visible", 1, {0, 1}, "STEP");
    const Path path = write(unlit, R"(,"extensionsUsed":["KHR_node_visibility"],"nodes":[
        {"children":[1],"extensions":{"KHR_node_visibility":{"visible":false}}},{"mesh":0,"extensions":{"KHR_node_visibility":{}}}])");
    expect_centre(path, {}, grey(0));
    expect_centre(path, {{"time", "1"}}, grey(0));
    expect_centre(path, {{"ignore-extension", "KHR_node_visibility"}}, grey(1));
    const Input sequence = load_input(path, head_on({{"frames", "2"}, {"fps", "0.5"}}));
    EXPECT_EQ(centre_of(render_input(sequence, 1)), grey(1));
}

TEST_F(GltfExtensions, AnisotropyStretchesAHighlightAlongItsDirection) {
    // The light is 60 degrees from the normal, towards the tangent. The path tracer adds multiple scattering, which a
    // dark metal has little of.
    const double alpha = 0.25;
    const double stretched = alpha + (1 - alpha) * 0.8 * 0.8;
    const auto highlight = [](double along, double across) {
        const double density = 1 / (std::numbers::pi * along * across * std::pow(0.25 / (along * along) + 0.75, 2));
        const double visibility = 0.5 / (0.5 + std::sqrt(0.75 * along * along + 0.25));
        return 30 * 0.05 * density * visibility * 0.5;
    };
    for (const bool turned : {false, true}) {
        const Path path =
            write(format_text(R"("pbrMetallicRoughness":{{"roughnessFactor":0.5,"baseColorFactor":[0.05,0.05,0.05,1]}},
            "extensions":{{"KHR_materials_anisotropy":{{"anisotropyStrength":0.8,"anisotropyRotation":{}}}}})",
                              turned ? std::numbers::pi / 2 : 0),
                  under_sun("[0,0.5,0,0.8660254]", 30));
        expect_centre(path, {}, grey(turned ? highlight(alpha, stretched) : highlight(stretched, alpha)), 4);
    }
}

TEST_F(GltfExtensions, DiffuseTransmissionMovesLightFromTheFrontToTheBack) {
    constexpr std::string_view leaf =
        R"("pbrMetallicRoughness":{"metallicFactor":0},"extensions":{"KHR_materials_specular":{"specularFactor":0},
        "KHR_materials_diffuse_transmission":{"diffuseTransmissionFactor":0.25,"diffuseTransmissionColorFactor":[1,0.5,0]}})";
    expect_centre(write(leaf, under_sun("[0,0,0,1]", std::numbers::pi)), {}, grey(0.75));
    expect_centre(write(leaf, under_sun("[0,1,0,0]", std::numbers::pi)), {}, encoded(0.25, 0.125, 0));
}

TEST_F(GltfExtensions, DispersionBendsBlueMoreThanRed) {
    // Through glass that is turned by 45 degrees, the centre looks at a white wall 4 away. With indices of 1.25, 1.5
    // and 1.75, Snell's law puts red, green and blue 0.75, 1.21 and 1.55 to the side, and the wall ends at 1 or at 1.4.
    for (const double edge : {1.0, 1.4}) {
        const Path path = folder.write("a.glb", model.glb(model.json(format_text(R"("meshes":[
            {{"primitives":[{{"mode":5,"attributes":{{"POSITION":0}},"material":0}}]}},{{"primitives":[{{"mode":5,"attributes":{{"POSITION":0}},"material":1}}]}}],
            "materials":[{{"pbrMetallicRoughness":{{"metallicFactor":0,"roughnessFactor":0}},"extensions":{{"KHR_materials_specular":{{"specularFactor":0}},
                "KHR_materials_transmission":{{"transmissionFactor":1}},"KHR_materials_volume":{{"thicknessFactor":4.2}},"KHR_materials_dispersion":{{"dispersion":20}}}}}},{{{}}}],
            "nodes":[{{"mesh":0,"rotation":[0,0.3826834,0,0.9238795]}},{{"mesh":1,"translation":[0,0,-4],"scale":[{},1,1]}}])",
                                                                                 unlit, edge))));
        for (const char* renderer : {"raster", "path"}) {
            const Rgba8 seen = centre_of(render_file(
                path,
                head_on(
                    {{"size", "129x33"}, {"fov", "7"}, {"env", "none"}, {"renderer", renderer}, {"samples", "24"}})));
            EXPECT_GT(seen.r, 200) << renderer;
            EXPECT_EQ(seen.g > 128, edge > 1.21) << renderer;
            EXPECT_LT(seen.b, 50) << renderer;
        }
    }
}

TEST(PointSize, MakesEachPointASquare) {
    const TempFolder folder;
    const Path path = folder.write("a.obj", "v 0.01 0.01 0 1 1 1");
    const Image image = render_file(path, head_on({{"point-size", "5"}, {"msaa", "1"}}));
    EXPECT_EQ(std::ranges::count(image.pixels, Rgba8{255, 255, 255, 255}), 25);
}

} // namespace
} // namespace frameproof
