// The metadata is that of docs/DXIL.rst, in Microsoft's DirectXShaderCompiler.
#include "renderer/compiler/bitcode.h"
#include "renderer/compiler/reflection.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"

#include <algorithm>

namespace frameproof {
namespace {

using MetadataNode = BitcodeModule::Node;
using LlvmType = BitcodeModule::Type;

enum ResourceField : uint8_t { symbol_field = 1, name_field, space_field, index_field, count_field, first_own_field };

/// The type of one resource, from the pointer to it or to an array of them.
const LlvmType* resource_type(const MetadataNode& resource) {
    const LlvmType* type = resource[symbol_field].type;
    if (type && type->kind == LlvmType::Kind::pointer) type = type->members[0];
    while (type && type->kind == LlvmType::Kind::array) type = type->members[0];
    return type && type->kind == LlvmType::Kind::structure ? type : nullptr;
}

ShaderSlot dxil_slot(const MetadataNode& resource, D3D_SHADER_INPUT_TYPE type) {
    return {.name = resource[name_field].text,
            .type = type,
            .index = resource[index_field].number,
            .space = resource[space_field].number,
            .count = resource[count_field].number == UINT32_MAX ? 0 : resource[count_field].number};
}

/// What DXIL's numbers for the types of components mean in a resource and in a constant buffer.
struct ComponentType {
    D3D_RESOURCE_RETURN_TYPE returned;
    D3D_SHADER_VARIABLE_TYPE stored;
    D3D_SHADER_VARIABLE_TYPE stored_with_16_bit_types = stored;
};

ComponentType component_type(uint32_t number) {
    constexpr std::array<ComponentType, 15> types{{
        {D3D_RETURN_TYPE_MIXED, D3D_SVT_VOID},
        {D3D_RETURN_TYPE_UINT, D3D_SVT_BOOL},
        {D3D_RETURN_TYPE_SINT, D3D_SVT_INT, D3D_SVT_INT16},
        {D3D_RETURN_TYPE_UINT, D3D_SVT_UINT, D3D_SVT_UINT16},
        {D3D_RETURN_TYPE_SINT, D3D_SVT_INT},
        {D3D_RETURN_TYPE_UINT, D3D_SVT_UINT},
        {D3D_RETURN_TYPE_SINT, D3D_SVT_INT64},
        {D3D_RETURN_TYPE_UINT, D3D_SVT_UINT64},
        {D3D_RETURN_TYPE_FLOAT, D3D_SVT_FLOAT, D3D_SVT_FLOAT16},
        {D3D_RETURN_TYPE_FLOAT, D3D_SVT_FLOAT},
        {D3D_RETURN_TYPE_DOUBLE, D3D_SVT_DOUBLE},
        {D3D_RETURN_TYPE_SNORM, D3D_SVT_FLOAT, D3D_SVT_FLOAT16},
        {D3D_RETURN_TYPE_UNORM, D3D_SVT_FLOAT, D3D_SVT_FLOAT16},
        {D3D_RETURN_TYPE_SNORM, D3D_SVT_FLOAT},
        {D3D_RETURN_TYPE_UNORM, D3D_SVT_FLOAT},
    }};
    return types[number < types.size() ? number : 0];
}

ShaderSlot read_dxil_resource(const ContainerPart& part, const MetadataNode& resource, bool writable) {
    enum : uint32_t { raw_buffer = 11, structured_buffer = 12, texture_buffer = 15 };
    constexpr std::array dimensions{D3D_SRV_DIMENSION_UNKNOWN,          D3D_SRV_DIMENSION_TEXTURE1D,
                                    D3D_SRV_DIMENSION_TEXTURE2D,        D3D_SRV_DIMENSION_TEXTURE2DMS,
                                    D3D_SRV_DIMENSION_TEXTURE3D,        D3D_SRV_DIMENSION_TEXTURECUBE,
                                    D3D_SRV_DIMENSION_TEXTURE1DARRAY,   D3D_SRV_DIMENSION_TEXTURE2DARRAY,
                                    D3D_SRV_DIMENSION_TEXTURE2DMSARRAY, D3D_SRV_DIMENSION_TEXTURECUBEARRAY};
    const uint32_t shape = resource[first_own_field].number;
    const MetadataNode& tags = resource[first_own_field + (writable ? 4 : 2)];
    const LlvmType* type = resource_type(resource);
    const auto is_a = [&](std::string_view name) { return type && type->name.find(name) != std::string::npos; };

    ShaderSlot slot = dxil_slot(resource, writable ? D3D_SIT_UAV_RWTYPED : D3D_SIT_TEXTURE);
    if (shape > texture_buffer)
        throw InputError(part.file,
                         format_text("'{}' ({}) is an acceleration structure or a feedback texture; ray tracing and "
                                     "sampler feedback cannot run",
                                     slot.name, slot.register_name()));
    slot.dimension = shape < dimensions.size() ? dimensions[shape] : D3D_SRV_DIMENSION_BUFFER;
    slot.return_type = component_type(tags.tagged(0).number).returned;
    if (shape == raw_buffer) {
        slot.type = writable ? D3D_SIT_UAV_RWBYTEADDRESS : D3D_SIT_BYTEADDRESS;
    } else if (shape == structured_buffer) {
        slot.stride = tags.tagged(1).number;
        slot.type = !writable                                   ? D3D_SIT_STRUCTURED
                    : is_a("class.AppendStructuredBuffer")      ? D3D_SIT_UAV_APPEND_STRUCTURED
                    : is_a("class.ConsumeStructuredBuffer")     ? D3D_SIT_UAV_CONSUME_STRUCTURED
                    : resource[first_own_field + 2].number != 0 ? D3D_SIT_UAV_RWSTRUCTURED_WITH_COUNTER
                                                                : D3D_SIT_UAV_RWSTRUCTURED;
    } else if (shape == texture_buffer) {
        slot.type = D3D_SIT_TBUFFER;
    } else if (type && !type->members.empty() && type->members[0]->kind == LlvmType::Kind::vector) {
        slot.components = static_cast<uint32_t>(std::clamp<uint64_t>(type->members[0]->count, 1, 4));
    }
    return slot;
}

/// Lists a constant buffer's members from the annotations of its struct types.
class DxilLayouts {
public:
    DxilLayouts(const ContainerPart& part, const BitcodeModule& module, bool has_16_bit_types)
        : part_(part), has_16_bit_types_(has_16_bit_types) {
        for (const MetadataNode* list : module.named("dx.typeAnnotations").items)
            for (size_t index = 1; (*list)[0].number == 0 && index < list->items.size(); index += 2)
                if (const LlvmType* type = (*list)[index].type) annotations_[type] = &(*list)[index + 1];
    }

    ConstantBufferLayout read(const MetadataNode& resource) {
        const uint32_t size = resource[first_own_field].number;
        part_.expect(size <= largest_constant_buffer);
        ConstantBufferLayout buffer{dxil_slot(resource, D3D_SIT_CBUFFER), std::string(next_constant_register(size), 0)};
        if (const LlvmType* type = resource_type(resource)) add_members(*type, {}, buffer, 0);
        // DXC does not say what is read of a ConstantBuffer<T>.
        if (std::ranges::none_of(buffer.constants, &ShaderConstant::needs_value))
            for (ShaderConstant& constant : buffer.constants) constant.needs_value = true;
        return buffer;
    }

    std::vector<ShaderConstant> element_members(const MetadataNode& resource) {
        const LlvmType* type = resource_type(resource);
        const auto annotation = annotations_.find(type);
        if (annotation == annotations_.end() || type->members.empty()) return {};
        ConstantBufferLayout scratch{.initial_bytes = std::string(largest_constant_buffer, 0)};
        add_member(type->members[0], (*annotation->second)[1], {.name = "element"}, scratch, 0);
        return packed_members(std::move(scratch.constants), "element");
    }

private:
    enum Tag : uint8_t { matrix_tag = 2, offset_tag = 3, name_tag = 6, type_tag = 7, used_tag = 9 };

    /// `outer` has the struct's offset, and the prefix of its members' names. Returns the offset after the last member.
    uint32_t add_members(const LlvmType& type, const ShaderConstant& outer, ConstantBufferLayout& buffer, int depth) {
        part_.expect(depth < 32 && ++structs_read_ < 4 * largest_constant_buffer);
        const auto annotation = annotations_.find(&type);
        uint32_t end = outer.offset;
        for (size_t index = 0; annotation != annotations_.end() && index < type.members.size(); ++index) {
            const MetadataNode& field = (*annotation->second)[index + 1];
            if (!field.tagged(offset_tag).type) continue;
            const ShaderConstant member{.name = outer.name + field.tagged(name_tag).text,
                                        .offset = outer.offset + field.tagged(offset_tag).number,
                                        .needs_value = outer.needs_value || field.tagged(used_tag).number != 0};
            end = std::max(end, add_member(type.members[index], field, member, buffer, depth));
        }
        return end;
    }

    uint32_t add_member(const LlvmType* type, const MetadataNode& field, ShaderConstant member,
                        ConstantBufferLayout& buffer, int depth) {
        const bool is_array = type->kind == LlvmType::Kind::array;
        for (; type->kind == LlvmType::Kind::array; type = type->members[0]) {
            part_.expect(type->count <= largest_constant_buffer && member.elements < largest_constant_buffer);
            member.elements *= static_cast<uint32_t>(type->count);
        }
        if (const MetadataNode& matrix = field.tagged(matrix_tag); !matrix.items.empty()) {
            member.rows = matrix[0].number;
            member.columns = matrix[1].number;
            member.column_major = matrix[2].number == 2;
            // Unless it is still a struct, the matrix is the innermost array of vectors.
            if (type->kind != LlvmType::Kind::structure)
                member.elements /= std::max(member.column_major ? member.columns : member.rows, 1U);
        } else if (type->kind == LlvmType::Kind::vector) {
            member.columns = static_cast<uint32_t>(type->count);
        } else if (type->kind == LlvmType::Kind::structure) {
            // A base class appears as a member with the name of its type.
            const std::string& own_name = field.tagged(name_tag).text;
            const bool is_base = depth > 0 && type->name.ends_with("struct." + own_name);
            uint32_t end = member.offset;
            for (uint32_t element = 0; element < member.elements; ++element) {
                const std::string prefix = is_array  ? format_text("{}[{}].", member.name, element)
                                           : is_base ? member.name.substr(0, member.name.size() - own_name.size())
                                                     : member.name + '.';
                const uint32_t start = element == 0 ? end : next_constant_register(end);
                end = add_members(*type, {.name = prefix, .offset = start, .needs_value = member.needs_value}, buffer,
                                  depth + 1);
            }
            return end;
        }
        const ComponentType component = component_type(field.tagged(type_tag).number);
        member.type = has_16_bit_types_ ? component.stored_with_16_bit_types : component.stored;
        return add_constant(part_, std::move(member), buffer);
    }

    const ContainerPart& part_;
    bool has_16_bit_types_;
    std::map<const LlvmType*, const MetadataNode*> annotations_;
    uint32_t structs_read_ = 0;
};

} // namespace

void reflect_dxil(const ContainerPart& container, Shader& shader) {
    constexpr uint64_t feature_16_bit_types = 0x40000;
    const ContainerPart program = *container.find("DXIL");
    read_version(program, shader);
    container.expect(shader.model >= 0x60);

    // STAT is the same module with names and with no code. -Qstrip_reflect leaves it out.
    const BitcodeModule module(bitcode_of(container.find("STAT").value_or(program)));

    for (const std::string& symbol : module.symbols()) {
        shader.has_64_bit_buffer_access |= symbol.starts_with("dx.op.rawBuffer") && symbol.ends_with("64");
        shader.has_atomics |= symbol.starts_with("dx.op.atomic") || symbol.starts_with("dx.op.bufferUpdateCounter");
    }

    const MetadataNode& resources = module.named("dx.resources")[0];
    DxilLayouts layouts(container, module, (shader.features & feature_16_bit_types) != 0);
    for (const bool writable : {false, true}) {
        for (const MetadataNode* resource : resources[writable ? 1 : 0].items) {
            ShaderSlot& slot = shader.resources.emplace_back(read_dxil_resource(container, *resource, writable));
            if (slot.stride > 0) slot.members = layouts.element_members(*resource);
        }
    }
    container.expect(resources[2].items.size() <= 1024);
    for (const MetadataNode* buffer : resources[2].items) shader.constant_buffers.push_back(layouts.read(*buffer));
    for (const MetadataNode* sampler : resources[3].items)
        shader.samplers.emplace_back(dxil_slot(*sampler, D3D_SIT_SAMPLER)).compares =
            (*sampler)[first_own_field].number == 1;

    enum : uint32_t { geometry_tag = 1, domain_tag, hull_tag, threads_tag };
    const MetadataNode& properties = module.named("dx.entryPoints")[0][4];
    for (size_t axis = 0; axis < 3; ++axis) shader.group_size[axis] = properties.tagged(threads_tag)[axis].number;
    shader.control_points = properties.tagged(shader.stage == ShaderStage::hull ? hull_tag : domain_tag)[1].number;
    shader.input_primitive = static_cast<D3D_PRIMITIVE>(properties.tagged(geometry_tag)[0].number & 0x3F);
}

} // namespace frameproof
