#include "renderer/passes/user_tables.h"

#include "renderer/passes/translate.h"
#include "renderer/passes/user_constants.h"

namespace frameproof {
namespace {

class UserTableBuilder {
public:
    UserTableBuilder(SceneResources& resources, const ShaderBindings& bindings, UserSlot when)
        : resources_(resources), bindings_(bindings), when_(when) {}

    gpu::View view(const ShaderSlot& slot) {
        if (slot.is_writable() && when_ == UserSlot::material) refuse(slot, "a material cannot write to a resource");
        const ShaderResource resource = resource_for(slot);
        if (const auto* buffer = std::get_if<Id<Buffer>>(&resource))
            return buffer_view(slot, resources_.storage.buffer(*buffer));
        if (slot.dimension != D3D_SRV_DIMENSION_TEXTURE2D)
            refuse(slot, "a texture must be declared as Texture2D or RWTexture2D");
        gpu::Texture& texture = texture_of(slot, resource);
        if (slot.is_writable() && !texture.shape().unordered_access)
            refuse(slot, "only a target or 'output' can be written");
        const bool holds_integers = texture.shape().format == DXGI_FORMAT_R32_UINT;
        if (holds_integers != (slot.return_type == D3D_RETURN_TYPE_UINT) || slot.return_type == D3D_RETURN_TYPE_SINT)
            refuse(slot, holds_integers ? "it holds uint texels" : "it holds float texels");
        return gpu::TextureView{&texture, std::nullopt, slot.is_writable()};
    }

    [[nodiscard]] Sampler sampler(const ShaderSlot& slot) const {
        if (const auto* binding = find_binding(bindings_.samplers, slot.name)) return binding->value;
        Sampler chosen = when_ == UserSlot::material ? Sampler{} : clamping_sampler;
        size_t longest = 0;
        for (const auto& [name, resource, where] : bindings_.resources) {
            const auto* texture = std::get_if<Id<Texture>>(&resource);
            if (!texture || name.size() <= longest || to_lower(slot.name).find(to_lower(name)) == std::string::npos)
                continue;
            chosen = resources_.scene.textures[*texture].sampler;
            longest = name.size();
        }
        return chosen;
    }

    [[noreturn]] void refuse(const ShaderSlot& slot, std::string_view cause) const {
        const auto* binding = find_binding(bindings_.resources, slot.name);
        throw InputError(
            format_text("{}: the shader's '{}': {}", binding ? binding->where : bindings_.where, slot.name, cause));
    }

private:
    [[nodiscard]] ShaderResource resource_for(const ShaderSlot& slot) const {
        if (const auto* binding = find_binding(bindings_.resources, slot.name)) return binding->value;
        const std::optional<ShaderResource> named = find_resource(resources_.scene, slot.name);
        if (!named) refuse(slot, "nothing is bound to it; a scene file can bind it by name");
        return *named;
    }

    gpu::Texture& texture_of(const ShaderSlot& slot, const ShaderResource& resource) {
        if (std::holds_alternative<FrameTexture>(resource) && when_ != UserSlot::after_scene)
            refuse(slot, "the frame's own textures exist only for passes after the scene");
        return resources_.texture(resource);
    }

    [[nodiscard]] gpu::BufferView buffer_view(const ShaderSlot& slot, gpu::Buffer& buffer) const {
        gpu::BufferView view{.buffer = &buffer, .writable = slot.is_writable()};
        if (slot.type == D3D_SIT_STRUCTURED || slot.type == D3D_SIT_UAV_RWSTRUCTURED) {
            view.structured = true;
            view.element_bytes = slot.stride;
        } else if (slot.type == D3D_SIT_TEXTURE || slot.type == D3D_SIT_UAV_RWTYPED) {
            if (slot.dimension != D3D_SRV_DIMENSION_BUFFER)
                refuse(slot, "it is a texture, and a buffer is bound to it");
            if (slot.components == 3) refuse(slot, "a typed buffer has 1, 2 or 4 components");
            // Each float format is followed by its unsigned and its signed one.
            const DXGI_FORMAT floats = slot.components == 1   ? DXGI_FORMAT_R32_FLOAT
                                       : slot.components == 2 ? DXGI_FORMAT_R32G32_FLOAT
                                                              : DXGI_FORMAT_R32G32B32A32_FLOAT;
            const int after = slot.return_type == D3D_RETURN_TYPE_UINT   ? 1
                              : slot.return_type == D3D_RETURN_TYPE_SINT ? 2
                                                                         : 0;
            view.format = static_cast<DXGI_FORMAT>(floats + after);
            view.element_bytes = 4 * slot.components;
        } else if (slot.type != D3D_SIT_BYTEADDRESS && slot.type != D3D_SIT_UAV_RWBYTEADDRESS) {
            refuse(slot, "buffers with counters, and tbuffers, are not supported");
        }
        if (view.element_bytes == 0 || buffer.size() % view.element_bytes != 0)
            refuse(slot, format_text("its elements have {} bytes, which does not divide the buffer's {}",
                                     view.element_bytes, buffer.size()));
        return view;
    }

    SceneResources& resources_;
    const ShaderBindings& bindings_;
    UserSlot when_;
};

std::vector<std::string_view> slot_names(const gpu::Program& program, bool samplers) {
    std::vector<std::string_view> names;
    for (const gpu::Program::TableParameter& table : program.tables())
        for (const ShaderSlot& slot : table.slots)
            if ((slot.type == D3D_SIT_SAMPLER) == samplers) names.push_back(slot.name);
    return names;
}

} // namespace

gpu::ResourceTables bind_user_tables(SceneResources& resources, const gpu::Program& program,
                                     const ShaderBindings& bindings, UserSlot when,
                                     std::vector<const gpu::Resource*> drawn) {
    check_binding_names(bindings.resources, "texture or buffer", slot_names(program, false));
    check_binding_names(bindings.samplers, "sampler", slot_names(program, true));
    UserTableBuilder builder(resources, bindings, when);
    std::vector<const gpu::Resource*> read;
    std::vector<const gpu::Resource*> written = std::move(drawn);
    const auto view_of = [&](const ShaderSlot& slot) {
        gpu::View view = builder.view(slot);
        const gpu::Resource* resource = &gpu::resource_of(view);
        if (std::count(written.begin(), written.end(), resource) > 0 ||
            (slot.is_writable() && std::count(read.begin(), read.end(), resource) > 0))
            builder.refuse(slot, "this pass writes that resource, so it cannot also have it under this name");
        (slot.is_writable() ? written : read).push_back(resource);
        return view;
    };
    return {program, resources.descriptors, view_of,
            [&](const ShaderSlot& slot) { return sampler_desc(builder.sampler(slot), slot.compares); }};
}

} // namespace frameproof
