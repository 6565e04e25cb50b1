#include "renderer/passes/frame/scene_resources.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/values.h"

#include <algorithm>
#include <set>

namespace frameproof {
namespace {

NamedOutput find_output(SceneResources& resources, const std::string& name) {
    const Scene& scene = resources.scene;
    const size_t at = find_resource(scene, name) ? std::string::npos : name.rfind('@');
    const std::string id = name.substr(0, at);
    const std::optional<ShaderResource> resource = find_resource(scene, id);
    if (!resource)
        throw InputError(format_text("there is no target or buffer '{}'{}", id, suggest(id, resource_names(scene))));
    if (resources.settings.channel != OutputChannel::color)
        throw InputError(format_text("--channel runs no pass, so '{}' would hold nothing", id));
    if (const auto* buffer = std::get_if<Id<Buffer>>(&*resource)) {
        if (at != std::string::npos) throw InputError(format_text("'{}' is a buffer, and has no mip levels", id));
        return {name, gpu::BufferView{&resources.storage.buffer(*buffer)}};
    }
    gpu::Texture& texture = resources.texture(*resource);
    if (texture.shape().format == DXGI_FORMAT_D32_FLOAT_S8X24_UINT)
        throw InputError("depth cannot be saved beside a stencil buffer without MSAA; copy it to a target in a pass");
    if (texture.shape().samples > 1)
        throw InputError(format_text("'{}' is multisampled; copy its samples to another target in a pass", id));
    const auto mip = at == std::string::npos ? 0 : blame(name, [&] {
        return whole_number_in(name.substr(at + 1), 0, texture.shape().mips - 1);
    });
    return {name, gpu::TextureView{&texture, static_cast<int>(mip)}};
}

/// Those that the settings name. Throws InputError for a name that is not there.
std::vector<NamedOutput> find_outputs(SceneResources& resources) {
    std::vector<NamedOutput> outputs;
    const auto add = [&](const std::string& name) {
        NamedOutput output = blame(to_utf8(resources.scene.file), [&] { return find_output(resources, name); });
        if (std::ranges::count(outputs, name, &NamedOutput::name) == 0) outputs.push_back(output);
        const auto* level = std::get_if<gpu::TextureView>(&output.view);
        return level ? level->texture->shape().mips : 1;
    };
    for (const std::string& name : resources.settings.outputs) {
        const std::string id = name.substr(0, name.size() - (name.ends_with("@*") ? 2 : 0));
        for (int mip = 1, mips = add(id); id != name && mip < mips; ++mip) add(format_text("{}@{}", id, mip));
    }
    return outputs;
}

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

Pixels SceneResources::contents_of(const gpu::View& view, std::string bytes) const {
    const auto* level = std::get_if<gpu::TextureView>(&view);
    if (!level) {
        const gpu::Buffer& buffer = *std::get<gpu::BufferView>(view).buffer;
        const auto declared = buffer_fields.find(&buffer);
        return make_buffer(declared != buffer_fields.end()
                               ? declared->second
                               : std::vector<Pixels::Channel>{{"", word_type(storage.role_of(buffer).kind)}},
                           std::move(bytes));
    }
    const gpu::Texture& texture = *level->texture;
    const int mip = level->mip.value_or(0);
    const Size size = texture.mip_size(mip);
    const FormatInfo& format = texture.format();
    return make_pixels(format.is_depth() ? PixelFormat{format.sampled_as} : format.format,
                       {size.width, size.height * texture.slices(mip)}, std::move(bytes));
}

SceneResources::SceneResources(RenderContext& shared, const DrawList& list, const Settings& chosen,
                               const SceneResources* earlier)
    : context(shared), draws(list), scene(list.scene()), settings(chosen),
      descriptors(context.device, view_capacity(scene)),
      uploads(context.device, context.lists, settings.device.timeout),
      storage(context.device, descriptors, uploads, scene), targets(context.device, storage, draws, settings),
      lights(scene), geometry(context.device, uploads, draws, earlier ? &earlier->geometry : nullptr),
      images(context.device, scene, earlier ? &earlier->images : nullptr), environment(context, uploads, settings),
      draws_outside_bounds(settings.skybox || settings.ground || has_user_materials(scene) || settings.point_size > 1) {
    outputs = find_outputs(*this);
}

gpu::Texture& SceneResources::texture(const ShaderResource& resource, bool is_color, bool as_map) {
    if (const auto* own = std::get_if<FrameTexture>(&resource)) return targets.get(*own).target->texture;
    if (const auto* target = std::get_if<Id<Target>>(&resource)) return storage.target(*target, targets.size());
    const Texture& wanted = scene.textures[std::get<Id<Texture>>(resource)];
    if (wanted.target) return texture(wanted.target);
    return wanted.data ? images.get(wanted.data, is_color && wanted.srgb)
                       : images.get(wanted.image, is_color && wanted.srgb, as_map);
}

SharedShader SceneResources::compile(const ShaderCode& code, ShaderStage stage) {
    SharedShader shader = context.shaders.user(code, stage, settings);
    if (!shader->compiler.empty()) compilers.insert(shader->compiler);
    return shader;
}

void SceneResources::finish_uploads() {
    images.upload(uploads);
    const TimedPhase phase("wait for uploads");
    uploads.finish();
}

} // namespace frameproof
