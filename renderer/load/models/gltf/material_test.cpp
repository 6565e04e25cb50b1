#include "renderer/image/png.h"
#include "renderer/load/models/gltf/test_model.h"

namespace frameproof {
namespace {

constexpr Rgba8 texel{10, 20, 30, 40};

/// A triangle with normals and TEXCOORD_0 and _3. Texture 0 is good, and texture 1 is broken.
Scene with_material(std::string_view material) {
    TestModel model;
    model.view(encode_png(Image({2, 1}, texel)));
    model.triangle();
    model.accessor(3, {0, 0, 1, 0, 0, 1, 0, 0, 1});
    model.accessor(2, {0, 1, 1, 1, 0, 0});
    model.accessor(2, {0, 0, 0, 1, 1, 0});
    return model.load(TestModel::one_primitive(
                          R"("attributes":{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2,"TEXCOORD_3":3},"material":0)") +
                      format_text(R"(,"materials":[{{{}}}],"images":[{{"bufferView":0}},{{"bufferView":1}}],
            "samplers":[{{"magFilter":9728,"minFilter":9985,"wrapS":33071,"wrapT":33648}}],
            "textures":[{{"source":0,"sampler":0}},{{"source":1}}])",
                                  material));
}

Material material_of(std::string_view members) {
    return with_material(members).materials[{0}];
}

TEST(GltfMaterial, DecodesAnImageOnceAndOnlyWhenItIsUsed) {
    const Scene scene = with_material(R"("emissiveTexture":{"index":0},"occlusionTexture":{"index":0,"strength":0.5})");
    ASSERT_EQ(scene.images.size(), 1U);
    EXPECT_EQ(scene.images[{0}], Image({2, 1}, texel));
    EXPECT_EQ(scene.textures[{0}].sampler,
              (Sampler{Filter::nearest, Filter::linear, MipFilter::nearest, Wrap::clamp, Wrap::mirror}));
    EXPECT_EQ(scene.materials[{0}].occlusion_strength, 0.5F);
    EXPECT_TRUE(scene.meshes[{0}].vertices.tangents.empty());
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"test.glb: images[1]"},
                           [] { with_material(R"("emissiveTexture":{"index":1})"); }));
}

TEST(GltfMaterial, MakesTangentsFromTheNormalMapsOwnCoordinates) {
    const auto tangent = [](std::string_view members) {
        return with_material(members).meshes[{0}].vertices.tangents.at(0);
    };
    EXPECT_EQ(tangent(R"("normalTexture":{"index":0})"), glm::vec4(1, 0, 0, 1));
    EXPECT_EQ(tangent(R"("normalTexture":{"index":0,"texCoord":3},"emissiveTexture":{"index":0})"),
              glm::vec4(0, 1, 0, 1));
}

TEST(GltfMaterial, ReadsATextureTransform) {
    const Scene scene = with_material(R"("emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":
        {"offset":[1,2],"rotation":3,"scale":[4,5],"texCoord":3}}})");
    const TextureUse use = scene.materials[{0}].maps.at(Map::emissive);
    EXPECT_EQ(use.transform, (TextureTransform{{1, 2}, 3, {4, 5}}));
    EXPECT_EQ(scene.meshes[{0}].vertices.uvs.at(use.uv_set).at(1), glm::vec2(0, 1));
}

TEST(GltfMaterial, ReadsAlphaModesAndSides) {
    const Material opaque = material_of(R"("alphaCutoff":0.25)");
    EXPECT_TRUE(!opaque.alpha_cutoff && opaque.state == RenderState());
    EXPECT_EQ(material_of(R"("alphaMode":"MASK")").alpha_cutoff, 0.5F);
    EXPECT_EQ(material_of(R"("alphaMode":"MASK","alphaCutoff":0.25)").alpha_cutoff, 0.25F);
    const RenderState blended = material_of(R"("alphaMode":"BLEND","doubleSided":true)").state;
    EXPECT_TRUE(blended.blend && !blended.depth_write && blended.cull == Cull::none);
}

TEST(GltfMaterial, ReadsEveryExtensionsFactors) {
    const Material m = material_of(R"("emissiveFactor":[1,0.5,0],"extensions":{
        "KHR_materials_emissive_strength":{"emissiveStrength":4},"KHR_materials_ior":{"ior":2},
        "KHR_materials_specular":{"specularFactor":0.1,"specularColorFactor":[3,2,1]},
        "KHR_materials_clearcoat":{"clearcoatFactor":0.2,"clearcoatRoughnessFactor":0.3,
                                   "clearcoatNormalTexture":{"index":0,"scale":7}},
        "KHR_materials_sheen":{"sheenColorFactor":[0,1,0],"sheenRoughnessFactor":0.4},
        "KHR_materials_transmission":{"transmissionFactor":0.5},
        "KHR_materials_volume":{"thicknessFactor":5,"attenuationDistance":6,"attenuationColor":[0,0,1]},
        "KHR_materials_iridescence":{"iridescenceFactor":0.6,"iridescenceIor":1.8,"iridescenceThicknessMaximum":900}})");
    EXPECT_EQ((std::vector{m.ior, m.specular, m.clearcoat, m.clearcoat_roughness, m.clearcoat_normal_scale,
                           m.sheen_roughness, m.transmission, m.thickness, m.attenuation_distance, m.iridescence,
                           m.iridescence_ior, m.iridescence_thickness.x, m.iridescence_thickness.y}),
              (std::vector<float>{2, 0.1F, 0.2F, 0.3F, 7, 0.4F, 0.5F, 5, 6, 0.6F, 1.8F, 100, 900}));
    EXPECT_EQ((std::vector{m.emissive, m.specular_color, m.sheen_color, m.attenuation_color}),
              (std::vector<glm::vec3>{{4, 2, 0}, {3, 2, 1}, {0, 1, 0}, {0, 0, 1}}));
}

TEST(GltfMaterial, ReadsEveryExtensionsMaps) {
    for (const auto& [extension, key, map] :
         {std::tuple{"specular", "specular", Map::specular},
          {"specular", "specularColor", Map::specular_color},
          {"clearcoat", "clearcoat", Map::clearcoat},
          {"clearcoat", "clearcoatRoughness", Map::clearcoat_roughness},
          {"clearcoat", "clearcoatNormal", Map::clearcoat_normal},
          {"sheen", "sheenColor", Map::sheen_color},
          {"sheen", "sheenRoughness", Map::sheen_roughness},
          {"transmission", "transmission", Map::transmission},
          {"volume", "thickness", Map::thickness},
          {"iridescence", "iridescence", Map::iridescence},
          {"iridescence", "iridescenceThickness", Map::iridescence_thickness},
          {"pbrSpecularGlossiness", "diffuse", Map::base_color},
          {"pbrSpecularGlossiness", "specularGlossiness", Map::specular_glossiness}}) {
        const Material material = material_of(
            format_text(R"("extensions":{{"KHR_materials_{}":{{"{}Texture":{{"index":0}}}}}})", extension, key));
        EXPECT_TRUE(material.maps.size() == 1 && material.maps.contains(map)) << key;
    }
}

TEST(GltfMaterial, OtherShadingsLeaveTheFallbacksMapsUnread) {
    const std::string fallback =
        R"("pbrMetallicRoughness":{"baseColorFactor":[1,0,0,1],"metallicRoughnessTexture":{"index":1}},)";
    const Material unlit = material_of(fallback + R"("extensions":{"KHR_materials_unlit":{}})");
    EXPECT_EQ(unlit.shading, Shading::unlit);
    EXPECT_EQ(unlit.base_color, glm::vec4(1, 0, 0, 1));
    const Material glossy =
        material_of(fallback + R"("extensions":{"KHR_materials_pbrSpecularGlossiness":{"glossinessFactor":0.75}})");
    EXPECT_EQ(glossy.shading, Shading::specular_glossiness);
    EXPECT_EQ(glossy.base_color, glm::vec4(1));
    EXPECT_EQ(glossy.roughness, 0.25F);
}

} // namespace
} // namespace frameproof
