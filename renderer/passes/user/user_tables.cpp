#include "renderer/passes/user/user_tables.h"

#include "renderer/core/values.h"
#include "renderer/passes/frame/translate.h"
#include "renderer/passes/user/binding_lookup.h"
#include "renderer/passes/user/user_views.h"

namespace frameproof {
namespace {

class UserTableBuilder {
public:
    UserTableBuilder(SceneResources& resources, const gpu::Program& program, const ShaderBindings& bindings,
                     UserSlot when, int iteration, std::span<const gpu::TargetView> drawn)
        : resources_(resources), program_(program), bindings_(bindings), when_(when), iteration_(iteration),
          drawn_(drawn) {
        check_binding_names(bindings.resources, "texture or buffer", resource_names_, true);
        check_binding_names(bindings.samplers, "sampler", sampler_names_, true);
    }

    std::vector<gpu::View> views(const ShaderSlot& slot) {
        // An array takes a list, or each of its elements has a binding of its own.
        std::vector<gpu::View> views;
        while (slot.count == 0 || views.size() < slot.count) {
            const auto* binding = views.empty() ? find_binding(bindings_.resources, slot, resource_names_) : nullptr;
            if (!binding)
                binding = find_binding(bindings_.resources, gpu::element_of(slot, static_cast<uint32_t>(views.size())),
                                       resource_names_);
            if (!binding && !views.empty()) break;
            blame(format_text("{}: the shader's '{}'", binding ? binding->where : bindings_.where, slot.name), [&] {
                for (const ResourceView& wanted : binding ? binding->value : implied(slot))
                    views.push_back(view(slot, wanted));
                if (slot.count != 0 && views.size() > slot.count)
                    throw InputError(format_text("it takes {} resources, not {}", slot.count, views.size()));
            });
        }
        return views;
    }

    [[nodiscard]] D3D12_SAMPLER_DESC sampler(const ShaderSlot& slot) const {
        if (const auto* binding = find_binding(bindings_.samplers, slot, sampler_names_))
            return sampler_desc(binding->value, slot.compares);
        if (const auto* whole = find_binding(bindings_.samplers, slot.name.substr(0, slot.name.find('['))))
            return sampler_desc(whole->value, slot.compares);
        for (const SharedShader& shader : program_.stages())
            for (const D3D12_STATIC_SAMPLER_DESC& fixed : shader->static_samplers)
                if (fixed.ShaderRegister == slot.index && fixed.RegisterSpace == slot.space) return sampler_desc(fixed);
        Sampler chosen = when_ == UserSlot::material ? Sampler{} : clamping_sampler;
        size_t longest = 0;
        for (const auto& [name, views, where] : bindings_.resources) {
            const auto* texture = std::get_if<Id<Texture>>(&views.front().resource(iteration_));
            if (!texture || name.size() <= longest || to_lower(slot.name).find(to_lower(name)) == std::string::npos)
                continue;
            chosen = resources_.scene.textures[*texture].sampler;
            longest = name.size();
        }
        return sampler_desc(chosen, slot.compares);
    }

private:
    [[nodiscard]] std::vector<ResourceView> implied(const ShaderSlot& slot) const {
        const std::optional<ShaderResource> named = find_resource(resources_.scene, slot.name);
        if (!named)
            throw InputError(format_text("nothing is bound to it; a scene file can bind it by name, or as '{}'",
                                         slot.register_name()));
        return {{{*named}}};
    }

    gpu::View view(const ShaderSlot& slot, const ResourceView& wanted) {
        if (slot.is_writable() && when_ == UserSlot::material)
            throw InputError("a material cannot write to a resource");
        if (wanted.layer || wanted.offset) throw InputError("a shader sees all layers, and a buffer from its start");
        const auto* buffer = std::get_if<Id<Buffer>>(&wanted.resource(iteration_));
        if (buffer && (wanted.mip || wanted.previous)) throw InputError("a buffer has no 'mip' and no 'previous'");
        const gpu::View made = buffer ? gpu::View(buffer_view(resources_, slot, *buffer))
                                      : texture_view(slot, texture_of(resources_, wanted, when_, iteration_));
        if (const auto* counted = std::get_if<gpu::BufferView>(&made); counted && counted->counter)
            claim(gpu::BufferView{.buffer = counted->counter, .writable = true});
        claim(made);
        return made;
    }

    void claim(const gpu::View& made) {
        const auto clashes = [&](const gpu::View& other) {
            return gpu::is_writable(other) != gpu::is_writable(made) && overlap(other, made);
        };
        const auto is_drawn = [&](const gpu::TargetView& target) {
            return overlap(gpu::TextureView{target.texture, target.mip}, made);
        };
        if (std::ranges::any_of(made_, clashes) || std::ranges::any_of(drawn_, is_drawn))
            throw InputError("this pass writes that resource, so it cannot also have it under this name");
        made_.push_back(made);
    }

    static bool overlap(const gpu::View& first, const gpu::View& second) {
        if (&gpu::resource_of(first) != &gpu::resource_of(second)) return false;
        const auto* one = std::get_if<gpu::TextureView>(&first);
        const auto* other = std::get_if<gpu::TextureView>(&second);
        return !one || !one->mip || !other->mip || one->mip == other->mip;
    }

    SceneResources& resources_;
    const gpu::Program& program_;
    const ShaderBindings& bindings_;
    UserSlot when_;
    int iteration_;
    std::span<const gpu::TargetView> drawn_;
    std::vector<std::string> resource_names_ = slot_names(program_, false);
    std::vector<std::string> sampler_names_ = slot_names(program_, true);
    std::vector<gpu::View> made_;
};

} // namespace

gpu::TextureView texture_of(SceneResources& resources, const ResourceView& view, UserSlot when, int iteration) {
    const ShaderResource& resource = view.resource(iteration);
    const auto* target = std::get_if<Id<Target>>(&resource);
    if (std::holds_alternative<FrameTexture>(resource) && when != UserSlot::after_scene)
        throw InputError("the frame's own textures exist only for passes after the scene");
    if (view.previous && !target) throw InputError("only a target has a 'previous'");
    gpu::Texture& texture =
        view.previous ? resources.storage.previous(*target, resources.targets.size()) : resources.texture(resource);
    const std::optional<int> mip = view.advanced(view.mip, iteration);
    if (mip && (*mip < 0 || *mip >= texture.shape().mips))
        throw InputError(format_text("there is no mip level {}; the last is {}", *mip, texture.shape().mips - 1));
    return {&texture, mip};
}

gpu::ResourceTables bind_user_tables(Pass& pass, const gpu::Program& program, const ShaderBindings& bindings,
                                     UserSlot when, int iteration, std::span<const gpu::TargetView> drawn) {
    UserTableBuilder builder(pass.resources, program, bindings, when, iteration, drawn);
    return pass.uses({program, pass.resources.descriptors, [&](const ShaderSlot& slot) { return builder.views(slot); },
                      [&](const ShaderSlot& slot) { return builder.sampler(slot); }});
}

} // namespace frameproof
