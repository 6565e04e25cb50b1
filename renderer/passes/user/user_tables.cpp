#include "renderer/passes/user/user_tables.h"

#include "renderer/compiler/instrument.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/values.h"
#include "renderer/d3d/hlsl_compiler.h"
#include "renderer/passes/frame/translate.h"

#include <cstdlib>
#include <set>

namespace frameproof {
namespace {

std::string_view declared_type(const ShaderSlot& slot) {
    return slot.return_type == D3D_RETURN_TYPE_UINT   ? "uint"
           : slot.return_type == D3D_RETURN_TYPE_SINT ? "int"
                                                      : "float";
}

void check_type(const ShaderSlot& slot, const FormatInfo& format) {
    if (declared_type(slot) != shader_type_of(format))
        throw InputError(format_text("it holds {} texels, in the format {}", shader_type_of(format), format.name));
}

/// The declarations that fit a texture, with the most natural one first.
std::vector<std::pair<D3D_SRV_DIMENSION, std::string_view>> declarations_for(const gpu::TextureDesc& texture,
                                                                             bool writable) {
    const std::pair array{D3D_SRV_DIMENSION_TEXTURE2DARRAY, "Texture2DArray"};
    const std::pair cubes{D3D_SRV_DIMENSION_TEXTURECUBEARRAY, "TextureCubeArray"};
    if (texture.samples > 1) return {{D3D_SRV_DIMENSION_TEXTURE2DMS, "Texture2DMS"}};
    if (texture.shape == TextureShape::line) return {{D3D_SRV_DIMENSION_TEXTURE1D, "Texture1D"}};
    if (texture.shape == TextureShape::volume) return {{D3D_SRV_DIMENSION_TEXTURE3D, "Texture3D"}};
    if (texture.layers == 1) return {{D3D_SRV_DIMENSION_TEXTURE2D, "Texture2D"}, array};
    if (texture.shape != TextureShape::cube || writable) return {array};
    if (texture.layers > 6) return {cubes, array};
    return {{D3D_SRV_DIMENSION_TEXTURECUBE, "TextureCube"}, cubes, array};
}

const FormatInfo& element_format(const ShaderSlot& slot, const Buffer& buffer) {
    if (buffer.format) return format_info(*buffer.format);
    if (slot.components == 3)
        throw InputError("a typed buffer of three components needs a 'format', such as r11g11b10f");
    return format_of_words(slot.components, declared_type(slot));
}

/// vkd3d writes BGRA, though it does not say so.
bool writes_buffers_of(const gpu::Device& device, DXGI_FORMAT format) {
    return device.supports(format, D3D12_FORMAT_SUPPORT1_TYPED_UNORDERED_ACCESS_VIEW) ||
           (format == DXGI_FORMAT_B8G8R8A8_UNORM && device.adapter().runtime.starts_with("vkd3d"));
}

/// One for each 32 bits of an element, or none if it is not made so.
std::vector<Pixels::Channel> fields_of(const ShaderSlot& slot) {
    std::vector<Pixels::Channel> fields;
    for (const ShaderConstant& member : slot.members) {
        const NumberType type = member.type == D3D_SVT_FLOAT ? NumberType::float32
                                : member.type == D3D_SVT_INT ? NumberType::int32
                                                             : NumberType::uint32;
        const uint32_t each = member.rows * member.columns;
        for (uint32_t scalar = 0; scalar < member.scalar_count(); ++scalar) {
            std::string name = member.name + (member.elements > 1 ? format_text("[{}]", scalar / each) : "");
            const uint32_t at = scalar % each;
            if (member.rows > 1)
                name += member.column_major ? format_text("._m{}{}", at % member.rows, at / member.rows)
                                            : format_text("._m{}{}", at / member.columns, at % member.columns);
            else if (member.columns > 1)
                name += {'.', "xyzw"[at]};
            fields.push_back({name.starts_with('.') ? name.substr(1) : name, type});
        }
    }
    if (4 * fields.size() != slot.stride) fields.clear();
    return fields;
}

/// A buffer's values are shown as the shader that writes them declares them.
void declare_fields(SceneResources& resources, const gpu::Buffer& buffer, const std::vector<Pixels::Channel>& fields) {
    if (!fields.empty()) resources.buffer_fields[&buffer] = fields;
}

/// Shader model 5.0 has a slot for each element that it uses, such as "maps[2]". This is then "maps".
std::string array_name(const ShaderSlot& slot) {
    const size_t bracket = slot.name.find_last_not_of("0123456789", slot.name.size() - 2);
    const bool is_element = slot.name.ends_with(']') && bracket < slot.name.size() - 2 && slot.name[bracket] == '[';
    return is_element ? slot.name.substr(0, bracket) : slot.name;
}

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
        if (const auto* list = find_binding(bindings_.resources, array_name(slot));
            list && list->name != slot.name && !find_binding(bindings_.resources, slot, resource_names_)) {
            const size_t index = std::strtoul(&slot.name[list->name.size() + 1], nullptr, 10);
            blame(format_text("{}: the shader's '{}'", list->where, slot.name), [&] {
                if (index < list->value.size()) views.push_back(view(slot, list->value[index]));
            });
            return views;
        }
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

    /// Gather ignores a sampler's filter, but lavapipe 25 gathers ones from integers unless every filter is point.
    [[nodiscard]] D3D12_SAMPLER_DESC sampler(const ShaderSlot& slot) const {
        D3D12_SAMPLER_DESC desc = chosen_sampler(slot);
        if (desc.Filter == D3D12_FILTER_MIN_MAG_MIP_POINT ||
            !resources_.context.device.adapter().driver.starts_with("llvmpipe"))
            return desc;
        const auto holds_integers = [](const ShaderSlot& texture) {
            return texture.type == D3D_SIT_TEXTURE &&
                   (texture.return_type == D3D_RETURN_TYPE_UINT || texture.return_type == D3D_RETURN_TYPE_SINT);
        };
        std::set<bool> kinds; // of the textures that it reads: whether they hold integers
        const auto has_integers = [&](const SharedShader& shader) {
            return std::ranges::any_of(shader->resources, holds_integers);
        };
        if (std::ranges::none_of(program_.stages(), has_integers)) return desc;
        for (const SharedShader& shader : program_.stages())
            for (const auto& [index, space] : d3d::textures_sampled_by(shader->bytecode, slot.index, slot.space))
                for (const ShaderSlot& texture : shader->resources)
                    if (texture.type == D3D_SIT_TEXTURE && texture.space == space && index >= texture.index &&
                        (texture.count == 0 || index - texture.index < texture.count))
                        kinds.insert(holds_integers(texture));
        if (kinds.size() == 2)
            throw InputError(bindings_.where,
                             format_text("the sampler '{}' gathers integers, which the software device does only "
                                         "with 'nearest' as its 'filter' and its 'mip_filter'",
                                         slot.name));
        if (kinds.contains(true)) desc.Filter = D3D12_FILTER_MIN_MAG_MIP_POINT;
        return desc;
    }

private:
    [[nodiscard]] D3D12_SAMPLER_DESC chosen_sampler(const ShaderSlot& slot) const {
        if (const auto* binding = find_binding(bindings_.samplers, slot, sampler_names_))
            return sampler_desc(binding->value, slot.compares);
        if (const auto* whole = find_binding(bindings_.samplers, array_name(slot)))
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

    [[nodiscard]] std::vector<ResourceView> implied(const ShaderSlot& slot) const {
        const std::optional<ShaderResource> named = find_resource(resources_.scene, slot.name);
        if (!named)
            throw InputError(format_text("nothing is bound to it; a scene file can bind it by name, or as '{}'",
                                         slot.register_name()));
        return {{{*named}}};
    }

    gpu::View view(const ShaderSlot& slot, const ResourceView& wanted) {
        if (slot.is_writable() && when_ == UserSlot::material && slot.name != shader_log_name)
            throw InputError("a material cannot write to a resource");
        if (wanted.layer || wanted.offset) throw InputError("a shader sees all layers, and a buffer from its start");
        const auto* buffer = std::get_if<Id<Buffer>>(&wanted.resource(iteration_));
        if (buffer && (wanted.mip || wanted.previous)) throw InputError("a buffer has no 'mip' and no 'previous'");
        const gpu::View made = buffer ? gpu::View(buffer_view(resources_, slot, *buffer))
                                      : texture_view(slot, texture_of(resources_, wanted, when_, iteration_));
        if (const auto* counted = std::get_if<gpu::BufferView>(&made); counted && counted->counter)
            claim(gpu::BufferView{.buffer = counted->counter, .writable = true});
        claim(made);
        if (slot.type == D3D_SIT_UAV_RWTYPED) check_typed_loads(made);
        return made;
    }

    /// Bytecode says only that some typed UAV is read, and each further format is optional.
    void check_typed_loads(const gpu::View& made) const {
        constexpr uint64_t loads_typed_uavs = 0x800; // D3D_SHADER_REQUIRES_TYPED_UAV_LOAD_ADDITIONAL_FORMATS
        const auto loads = [](const SharedShader& shader) { return (shader->features & loads_typed_uavs) != 0; };
        const auto* texture = std::get_if<gpu::TextureView>(&made);
        const DXGI_FORMAT format = texture ? texture->texture->shape().format : std::get<gpu::BufferView>(made).format;
        const gpu::Device& device = resources_.context.device;
        if (std::ranges::any_of(program_.stages(), loads) && !device.loads_from_uav(format))
            throw InputError(format_text("the shader reads from typed UAVs, which {} cannot do in the format {}",
                                         device.adapter().name, gpu::info_of(format).name));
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

std::string canonical_register(std::string_view key) {
    const std::string text = to_lower(replace_all(key, " ", ""));
    if (text.find_first_of("btus") != 0) return "";
    const size_t comma = text.find(",space");
    const auto index = parse_whole_number(text.substr(1, comma - 1), 0, UINT32_MAX);
    const auto space = comma == std::string::npos ? 0 : parse_whole_number(text.substr(comma + 6), 0, UINT32_MAX);
    if (!index || !space) return "";
    return format_text("{}{}", text[0], *index) + (*space == 0 ? "" : format_text(",space{}", *space));
}

std::vector<std::string> slot_names(const gpu::Program& program, bool samplers) {
    std::vector<std::string> names;
    for (const SharedShader& shader : program.stages()) {
        for (const ShaderSlot& slot : samplers ? shader->samplers : shader->resources) {
            names.push_back(slot.name);
            if (std::ranges::count(names, array_name(slot)) == 0) names.push_back(array_name(slot));
            for (uint32_t index = 0; slot.count > 1 && index < slot.count; ++index)
                names.push_back(gpu::element_of(slot, index).name);
        }
        for (const ConstantBufferLayout& buffer : shader->constant_buffers)
            if (!samplers) names.push_back(buffer.slot.name);
    }
    return names;
}

std::string_view shader_type_of(const FormatInfo& format) {
    return format.kind == NumberKind::unsigned_integer ? "uint" : format.is_integer() ? "int" : "float";
}

const FormatInfo& format_of_words(uint32_t count, std::string_view type) {
    const FormatInfo* format =
        find_format(format_text("{}32{}", std::string_view("rgba").substr(0, count), type.front()));
    if (!format)
        throw InputError(format_text("there is no format for a {}{}; give the buffer a 'format'", type, count));
    return *format;
}

gpu::TextureView texture_view(const ShaderSlot& slot, gpu::TextureView view) {
    const gpu::Texture& texture = *view.texture;
    view.writable = slot.is_writable();
    view.dimension = slot.dimension;
    const auto fitting = declarations_for(texture.shape(), view.writable);
    if (std::ranges::none_of(fitting, [&](const auto& declaration) { return declaration.first == slot.dimension; }))
        throw InputError(
            format_text("this texture must be declared as {}{}", view.writable ? "RW" : "", fitting.front().second));
    if (view.writable && !texture.shape().unordered_access)
        throw InputError(texture.shape().render_target || texture.format().is_depth()
                             ? format_text("'{}', in the format {}, cannot be written through a UAV on this device",
                                           texture.name(), texture.format().name)
                             : "only a target or 'output' can be written");
    check_type(slot, texture.format());
    const NumberKind kind = texture.format().kind;
    if (view.writable && slot.return_type == D3D_RETURN_TYPE_FLOAT &&
        (kind == NumberKind::unorm || kind == NumberKind::snorm))
        advise("", format_text("'{}' has the format {}, so Direct3D wants the shader's '{}' declared as <{} float>; "
                               "without that, some drivers misread it",
                               texture.name(), texture.format().name, slot.name,
                               kind == NumberKind::unorm ? "unorm" : "snorm"));
    if (view.writable && !view.mip) view.mip = 0;
    return view;
}

gpu::BufferView buffer_view(SceneResources& resources, const ShaderSlot& slot, Id<Buffer> id) {
    gpu::BufferView view{.buffer = &resources.storage.buffer(id), .writable = slot.is_writable()};
    std::set<bool> reads_floats; // for each of its numbers, where their types are declared
    if (slot.type == D3D_SIT_STRUCTURED || slot.type == D3D_SIT_UAV_RWSTRUCTURED || slot.has_counter()) {
        view.structured = true;
        view.element_bytes = slot.stride;
        const std::vector<Pixels::Channel> fields = fields_of(slot);
        for (const Pixels::Channel& field : fields) reads_floats.insert(is_float(field.type));
        if (view.writable) declare_fields(resources, *view.buffer, fields);
        if (slot.has_counter()) view.counter = &resources.storage.counter(id);
    } else if (slot.type == D3D_SIT_TEXTURE || slot.type == D3D_SIT_UAV_RWTYPED) {
        if (slot.dimension != D3D_SRV_DIMENSION_BUFFER)
            throw InputError("it is a texture, and a buffer is bound to it");
        const FormatInfo& format = element_format(slot, resources.scene.buffers[id]);
        check_type(slot, format);
        reads_floats = {!format.is_integer()};
        view.format = gpu::dxgi_format(format.format);
        view.element_bytes = format.bytes;
        if (view.writable && format.bits[0] == 32)
            declare_fields(resources, *view.buffer, {{"", word_type(format.kind)}});
        const gpu::Device& device = resources.context.device;
        if (!device.supports(view.format, D3D12_FORMAT_SUPPORT1_BUFFER) ||
            (view.writable && !writes_buffers_of(device, view.format)))
            throw InputError(format_text("{} has no {} buffers in the format {}", device.adapter().name,
                                         view.writable ? "writable" : "typed", format.name));
    } else if (slot.type == D3D_SIT_TBUFFER) {
        throw InputError("a tbuffer is not supported");
    }
    const bool is_wide = std::ranges::count(slot.members, 8U, &ShaderConstant::scalar_bytes) > 0;
    if (const Buffer& buffer = resources.scene.buffers[id];
        buffer.holds_floats && (is_wide || reads_floats == std::set{!*buffer.holds_floats}))
        tolerate("",
                 format_text("'{}' holds {}, which the shader would read as {}", buffer.name,
                             *buffer.holds_floats ? "floats" : "integers",
                             is_wide                ? "halves of 64-bit numbers, though a raw file can hold those"
                             : *buffer.holds_floats ? "integers"
                                                    : "floats"),
                 "gives it their bits");
    if (view.element_bytes == 0 || view.buffer->size() % view.element_bytes != 0)
        throw InputError(format_text("its elements have {} bytes, which does not divide the buffer's {}",
                                     view.element_bytes, view.buffer->size()));
    const uint64_t elements = view.buffer->size() / view.element_bytes;
    if ((view.structured || view.format != DXGI_FORMAT_UNKNOWN) &&
        elements > uint64_t{1} << D3D12_REQ_BUFFER_RESOURCE_TEXEL_COUNT_2_TO_EXP)
        throw InputError(format_text("it has {} elements, and a view in Direct3D holds at most 2^27", elements));
    return view;
}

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
    for (const SharedShader& shader : program.stages())
        if (std::ranges::any_of(shader->resources, &ShaderSlot::is_writable))
            pass.order = std::max(pass.order, shader->has_atomics ? WriteOrder::atomics : WriteOrder::unordered);
    UserTableBuilder builder(pass.resources, program, bindings, when, iteration, drawn);
    return pass.uses({program, pass.resources.descriptors, [&](const ShaderSlot& slot) { return builder.views(slot); },
                      [&](const ShaderSlot& slot) { return builder.sampler(slot); }});
}

} // namespace frameproof
