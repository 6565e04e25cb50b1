#include "renderer/passes/frame/scene_resources.h"

#include "renderer/core/timings.h"

#include <algorithm>
#include <set>

namespace frameproof {
namespace {

/// A bound on the descriptors that a scene's tables can need.
UINT view_capacity(const Scene& scene) {
    constexpr size_t user_stage = D3D12_COMMONSHADER_INPUT_RESOURCE_SLOT_COUNT + D3D12_PS_CS_UAV_REGISTER_COUNT;
    constexpr size_t lighting_views = 8;
    std::vector<std::set<MeshTraits>> uses(scene.materials.size());
    for (const Node& node : scene.nodes)
        for (const Part& part : node.parts) uses[part.material.index].insert(traits_of(scene.meshes[part.mesh]));
    constexpr size_t array_elements = 1 << 16;
    size_t views = 256 + (scene.passes.empty() && !has_user_materials(scene) ? 0 : array_elements);
    for (const UserPass& pass : scene.passes) views += pass.repeat * user_stage;
    for (const Material& material : scene.materials) {
        const size_t table = material.shaders ? 2 * user_stage : material.maps.size() + lighting_views;
        views += 5 * table * uses[scene.materials.id_of(material).index].size(); // two pictures, two backdrops, shadows
    }
    return static_cast<UINT>(std::min<size_t>(views, D3D12_MAX_SHADER_VISIBLE_DESCRIPTOR_HEAP_SIZE_TIER_1));
}

} // namespace

SceneResources::SceneResources(RenderContext& shared, const DrawList& list, const Settings& chosen,
                               const SceneResources* earlier)
    : context(shared), draws(list), scene(list.scene()), settings(chosen),
      descriptors(context.device, view_capacity(scene)),
      uploads(context.device, context.lists, settings.device.timeout),
      storage(context.device, descriptors, uploads, scene), targets(context.device, storage, draws, settings),
      lights(scene), geometry(context.device, uploads, draws, earlier ? &earlier->geometry : nullptr),
      images(context.device, scene, earlier ? &earlier->images : nullptr), environment(context, uploads, settings),
      draws_anywhere(settings.skybox || settings.ground || has_user_materials(scene)) {}

gpu::Texture& SceneResources::texture(const ShaderResource& resource, bool is_color) {
    if (const auto* own = std::get_if<FrameTexture>(&resource)) return targets.get(*own).target->texture;
    if (const auto* target = std::get_if<Id<Target>>(&resource)) return storage.target(*target, targets.size());
    const Texture& wanted = scene.textures[std::get<Id<Texture>>(resource)];
    if (wanted.target) return texture(wanted.target);
    return wanted.data ? images.get(wanted.data, is_color && wanted.srgb)
                       : images.get(wanted.image, is_color && wanted.srgb);
}

SharedShader SceneResources::compile(const ShaderCode& code, ShaderStage stage) {
    return context.shaders.user(code, stage, settings);
}

void SceneResources::finish_uploads() {
    images.upload(uploads);
    const TimedPhase phase("wait for uploads");
    uploads.finish();
}

} // namespace frameproof
