#include "renderer/passes/scene_resources.h"

#include "renderer/core/timings.h"
#include "renderer/image/color.h"
#include "renderer/passes/material_variant.h"
#include "renderer/passes/translate.h"

#include <algorithm>
#include <set>

namespace frameproof {
namespace {

/// A bound on the descriptors that a scene's tables can need.
UINT view_capacity(const Scene& scene) {
    constexpr size_t user_stage = D3D12_COMMONSHADER_INPUT_RESOURCE_SLOT_COUNT + D3D12_PS_CS_UAV_REGISTER_COUNT;
    constexpr size_t lighting_views = 5;
    std::vector<std::set<MeshTraits>> uses(scene.materials.size());
    for (const Node& node : scene.nodes)
        for (const Part& part : node.parts) uses[part.material.index].insert(traits_of(scene.meshes[part.mesh]));
    size_t views = 64 + scene.passes.size() * user_stage;
    for (const Material& material : scene.materials) {
        const size_t table = material.shaders ? 2 * user_stage : material.maps.size() + lighting_views;
        views += 3 * table * uses[scene.materials.id_of(material).index].size(); // picture, backdrop and shadows
    }
    return static_cast<UINT>(std::min<size_t>(views, D3D12_MAX_SHADER_VISIBLE_DESCRIPTOR_HEAP_SIZE_TIER_1));
}

/// The studio turns with the camera, so that every side of a model is as well lit as its front.
glm::vec2 environment_turn(const Settings& settings, const Viewpoint& viewpoint) {
    const glm::dvec3 right(viewpoint.placement[0]);
    const double angle =
        glm::radians(settings.env_rotation) + (settings.env == "studio" ? std::atan2(-right.z, right.x) : 0);
    return {std::cos(angle), std::sin(angle)};
}

hlsl::ViewConstants view_constants_of(const SceneResources& resources, const Viewpoint& viewpoint) {
    const Scene& scene = resources.scene;
    const Settings& settings = resources.settings;
    const Bounds& bounds = resources.draws.bounds();
    const glm::dvec3 forward = viewpoint.forward();
    const double size = bounds.empty() || bounds.radius() == 0 ? 1 : bounds.radius();
    // An orthographic camera has no rays that spread, so its sky is that of an ordinary lens.
    const glm::dvec2 spread = viewpoint.half_extent * (viewpoint.orthographic ? 0.4 / viewpoint.half_extent.y : 1);
    const Rgba8 background = settings.background;
    return {.view_projection = viewpoint.projection() * viewpoint.view(),
            .viewer = viewpoint.orthographic ? glm::dvec4(-forward * size, 0) : glm::dvec4(viewpoint.eye(), 1),
            .depth_plane = glm::dvec4(-forward, viewpoint.far_plane + dot(forward, viewpoint.eye())) /
                           (viewpoint.far_plane - viewpoint.near_plane),
            .eye = viewpoint.eye(),
            .exposure = static_cast<float>(std::exp2(settings.exposure)),
            .ambient = scene.ambient,
            .inverse_size = static_cast<float>(1 / size),
            .fog_color = scene.fog.color,
            .fog_start = scene.fog.start,
            .background = {from_srgb8(background.r), from_srgb8(background.g), from_srgb8(background.b)},
            .inverse_fog_range = 1 / std::max(scene.fog.range, 1e-20F),
            .environment_turn = environment_turn(settings, viewpoint),
            .environment_intensity = static_cast<float>(settings.env_intensity),
            .backdrop_mips = static_cast<float>(std::log2(resources.targets.size().height)),
            .ray_forward = glm::dvec4(forward, 0),
            .ray_right = viewpoint.placement[0] * spread.x,
            .ray_up = viewpoint.placement[1] * spread.y};
}

} // namespace

SceneResources::SceneResources(Workshop& shared, const DrawList& list, const Settings& chosen)
    : workshop(shared), draws(list), scene(list.scene()), settings(chosen),
      descriptors(workshop.device, view_capacity(scene), 64 + scene.targets.size()),
      uploads(workshop.device, settings.device.timeout), targets(workshop.device, descriptors, scene, settings),
      lights(scene), geometry(workshop.device, uploads, draws), images(workshop.device, scene),
      environment(workshop, uploads, settings), storage(workshop.device, descriptors, uploads, scene, targets.size()) {}

gpu::Texture& SceneResources::texture(Id<Texture> id, bool is_color) {
    const Texture& wanted = scene.textures[id];
    return wanted.target ? storage.target(wanted.target).texture : images.get(wanted.image, is_color && wanted.srgb);
}

gpu::ResourceTables SceneResources::builtin_tables(const gpu::Program& program,
                                                   const std::map<std::string, gpu::View>& own,
                                                   const std::map<std::string, Sampler>& samplers) {
    const auto view_of = [&](const ShaderSlot& slot) -> gpu::View {
        const auto found = own.find(slot.name);
        return found != own.end() ? found->second : gpu::TextureView{&environment.get(slot.name)};
    };
    const auto sampler_of = [&](const ShaderSlot& slot) {
        const auto found = samplers.find(slot.name);
        return sampler_desc(found != samplers.end() ? found->second : clamping_sampler, slot.compares);
    };
    return {program, descriptors, view_of, sampler_of};
}

void SceneResources::finish_uploads() {
    images.upload(uploads);
    const TimedPhase phase("wait for uploads");
    uploads.finish();
}

FrameContext FrameContext::on(gpu::CommandList& other) const {
    const auto heaps = resources.descriptors.shader_visible();
    other->SetDescriptorHeaps(static_cast<UINT>(heaps.size()), heaps.data());
    resources.geometry.bind_instances(other);
    return {other, resources, index, time, lights, light_constants, viewpoint, view_constants};
}

void FrameContext::look_from(const Viewpoint& from) {
    viewpoint = from;
    const hlsl::ViewConstants constants = view_constants_of(resources, viewpoint);
    view_constants = list.upload().push(&constants, sizeof constants);
}

void FrameContext::set_constants(const gpu::Program& program, D3D12_GPU_VIRTUAL_ADDRESS material_constants) const {
    for (const auto& [parameter, layout] : program.constant_buffers()) {
        const std::string_view name = layout->slot.name;
        program.set_constants(list, parameter,
                              name == "View"     ? view_constants
                              : name == "Lights" ? light_constants
                                                 : material_constants);
    }
}

} // namespace frameproof
