#include "renderer/passes/raster/material_variant.h"

#include "renderer/shot_state.h"
#include "renderer/testing/built_scenes.h"
#include "renderer/testing/rendering.h"

#include <glm/gtc/quaternion.hpp>

#include <set>

namespace frameproof {
namespace {

/// A row of tilted squares, each of which feeds one texture to another map, with a coat on every second one.
Scene row_of_materials(const std::vector<Map>& maps) {
    Scene scene;
    const TextureUse texture = add_flat_texture(scene, {189, 104, 209, 128});
    for (size_t index = 0; index < maps.size(); ++index) {
        Material material{.metallic = 0.5F, .roughness = 0.6F, .emissive = {0.1, 0.2, 0}};
        material.clearcoat = index % 2 == 0 ? 0.8F : 0;
        material.clearcoat_roughness = 0.3F;
        material.maps[maps[index]] = texture;
        add_object(scene, test_square(), material,
                   {.translation = {2.0 * static_cast<double>(index), 0, 0},
                    .rotation = glm::angleAxis(0.6, glm::dvec3(1, 0, 0))});
    }
    add_sun(scene, {1, -1, -1}, 2);
    return scene;
}

size_t merged_shader_count(const Scene& scene) {
    std::vector<MaterialVariant> variants;
    for (const Material& material : scene.materials)
        variants.emplace_back(scene, Settings{}, material, traits_of(test_square()), Purpose::picture, Macros{});
    merge_variants(variants);
    std::set<BuiltinShader> shaders;
    for (const MaterialVariant& variant : variants) shaders.insert(variant.pixel.value());
    return shaders.size();
}

const std::vector data_maps{
    Map::clearcoat, Map::normal,  Map::clearcoat_roughness, Map::metallic_roughness, Map::clearcoat_normal,
    Map::occlusion, Map::specular};

TEST(VariantMerging, JoinsOnlyThoseThatTakeTheSameSamples) {
    EXPECT_EQ(merged_shader_count(row_of_materials(data_maps)), 1U);
    EXPECT_EQ(merged_shader_count(row_of_materials({Map::base_color, Map::emissive, Map::normal})), 1U);
    Scene scene = row_of_materials({Map::occlusion, Map::occlusion});
    scene.materials.begin()->maps[Map::occlusion].uv_set = 1;
    EXPECT_EQ(merged_shader_count(scene), 2U);
}

// Only the software device merges variants, so this test takes it whatever the others run on.
TEST(VariantMerging, KeepsEveryPixelWithFewerPipelines) {
    DeviceSettings device = test_device_settings();
    device.adapter = "warp";
    const auto draw = [&](const Input& input, bool merges) {
        const auto context = std::make_shared<RenderContext>(device);
        context->prefers_frame_rate = !merges;
        Image picture = to_image(Shot(std::make_shared<Shot::State>(context, input, nullptr)).submit().pixels());
        return std::pair(std::move(picture), context->pipelines.size());
    };
    for (const std::vector<Map>& maps : {data_maps, {Map::base_color, Map::emissive}}) {
        const Input input = input_of(row_of_materials(maps), {{"size", "256x64"}, {"msaa", "1"}});
        const auto [merged, merged_pipelines] = draw(input, true);
        const auto [separate, separate_pipelines] = draw(input, false);
        EXPECT_EQ(separate_pipelines - merged_pipelines, maps.size() - 1);
        EXPECT_TRUE(merged == separate);
    }
}

} // namespace
} // namespace frameproof
