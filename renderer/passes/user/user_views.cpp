#include "renderer/passes/user/user_views.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"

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

/// An output's values are shown as the shader that writes them declares them.
void declare_fields(SceneResources& resources, const gpu::Buffer& buffer, const std::vector<Pixels::Channel>& fields) {
    for (NamedOutput& output : resources.outputs)
        if (&gpu::resource_of(output.view) == &buffer && !fields.empty()) output.fields = fields;
}

} // namespace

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
    if (slot.type == D3D_SIT_STRUCTURED || slot.type == D3D_SIT_UAV_RWSTRUCTURED || slot.has_counter()) {
        view.structured = true;
        view.element_bytes = slot.stride;
        if (view.writable) declare_fields(resources, *view.buffer, fields_of(slot));
        if (slot.has_counter()) view.counter = &resources.storage.counter(id);
    } else if (slot.type == D3D_SIT_TEXTURE || slot.type == D3D_SIT_UAV_RWTYPED) {
        if (slot.dimension != D3D_SRV_DIMENSION_BUFFER)
            throw InputError("it is a texture, and a buffer is bound to it");
        const FormatInfo& format = element_format(slot, resources.scene.buffers[id]);
        check_type(slot, format);
        view.format = gpu::dxgi_format(format.format);
        view.element_bytes = format.bytes;
        if (view.writable && format.bits[0] == 32)
            declare_fields(resources, *view.buffer, {{"", word_type(format.kind)}});
        if (!resources.context.device.supports(view.format, D3D12_FORMAT_SUPPORT1_BUFFER))
            throw InputError(format_text("{} has no typed buffers in the format {}",
                                         resources.context.device.adapter().name, format.name));
    } else if (slot.type == D3D_SIT_TBUFFER) {
        throw InputError("a tbuffer is not supported");
    }
    if (view.element_bytes == 0 || view.buffer->size() % view.element_bytes != 0)
        throw InputError(format_text("its elements have {} bytes, which does not divide the buffer's {}",
                                     view.element_bytes, view.buffer->size()));
    return view;
}

} // namespace frameproof
