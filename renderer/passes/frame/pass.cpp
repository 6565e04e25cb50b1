#include "renderer/passes/frame/pass.h"

#include "renderer/image/color.h"
#include "renderer/passes/frame/translate.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

/// The studio turns with the camera, so that every side of a model is as well lit as its front.
glm::vec2 environment_turn(const Settings& settings, const Viewpoint& viewpoint) {
    const glm::dvec3 right(viewpoint.placement[0]);
    const double angle =
        glm::radians(settings.env_rotation) + (settings.has_studio() ? std::atan2(-right.z, right.x) : 0);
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
    const glm::dvec4 distance(forward, -dot(forward, viewpoint.eye()));
    const glm::dvec4 nearness =
        (glm::dvec4(0, 0, 0, viewpoint.far_plane) - distance) / (viewpoint.far_plane - viewpoint.near_plane);
    return {.view_projection = viewpoint.depth_projection() * viewpoint.view(),
            .viewer = viewpoint.orthographic ? glm::dvec4(-forward * size, 0) : glm::dvec4(viewpoint.eye(), 1),
            .depth_plane = settings.bit_depth == 32 ? distance : nearness,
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

void FrameContext::prepare_list() const {
    const auto heaps = resources.descriptors.shader_visible();
    list->SetDescriptorHeaps(static_cast<UINT>(heaps.size()), heaps.data());
    resources.geometry.bind_instances(list);
}

FrameContext FrameContext::on(gpu::CommandList& other) const {
    FrameContext frame{other, queries, resources,       nullptr,   index,
                       time,  lights,  light_constants, viewpoint, view_constants};
    frame.prepare_list();
    return frame;
}

void FrameContext::flush() const {
    queries.split_pass(list, resources.settings.device.timeout);
    prepare_list();
}

void FrameContext::look_from(const Viewpoint& from) {
    viewpoint = from;
    const hlsl::ViewConstants constants = view_constants_of(resources, viewpoint);
    view_constants = list.upload().push(&constants, sizeof constants);
    batches = visible_batches(resources.draws, viewpoint);
}

void FrameContext::set_constants(const gpu::Program& program, D3D12_GPU_VIRTUAL_ADDRESS own_constants) const {
    for (const auto& [parameter, layout] : program.constant_buffers()) {
        const std::string_view name = layout->slot.name;
        program.set_constants(list, parameter,
                              name == "View"     ? view_constants
                              : name == "Lights" ? light_constants
                                                 : own_constants);
    }
}

gpu::ResourceTables Pass::uses(gpu::ResourceTables tables) {
    for (const gpu::View& view : tables.views()) {
        const auto* texture = std::get_if<gpu::TextureView>(&view);
        const std::optional<int> mip = texture ? texture->mip : std::nullopt;
        gpu::is_writable(view) ? writes(gpu::resource_of(view), mip.value_or(0)) : reads(gpu::resource_of(view), mip);
        if (const auto* buffer = std::get_if<gpu::BufferView>(&view); buffer && buffer->counter)
            writes(*buffer->counter);
    }
    return tables;
}

gpu::ResourceTables Pass::builtin_tables(const gpu::Program& program, const std::map<std::string, gpu::View>& own,
                                         const std::map<std::string, Sampler>& samplers) {
    const auto view_of = [&](const ShaderSlot& slot) -> std::vector<gpu::View> {
        if (const auto found = own.find(slot.name); found != own.end()) return {found->second};
        RenderTarget* written = resources.storage.find(slot.name);
        return {gpu::TextureView{
            written ? &written->texture : &resources.environment.get(slot.name), {}, slot.is_writable()}};
    };
    const auto sampler_of = [&](const ShaderSlot& slot) {
        if (slot.name == "panorama_sampler") return sampler_desc(Sampler{.wrap_v = Wrap::clamp});
        const auto found = samplers.find(slot.name);
        return sampler_desc(found != samplers.end() ? found->second : clamping_sampler, slot.compares);
    };
    return uses({program, resources.descriptors, view_of, sampler_of});
}

} // namespace frameproof
