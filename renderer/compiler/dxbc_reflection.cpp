// The tokens of a program are those of d3d12TokenizedProgramFormat.hpp, in the Windows SDK.
#include "renderer/compiler/reflection.h"

#include "renderer/core/format.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

namespace frameproof {
namespace {

D3D_SHADER_VARIABLE_TYPE stored_type(uint32_t type) {
    if (type >= D3D_SVT_MIN8FLOAT && type <= D3D_SVT_MIN16FLOAT) return D3D_SVT_FLOAT;
    if (type == D3D_SVT_MIN12INT || type == D3D_SVT_MIN16INT) return D3D_SVT_INT;
    return type == D3D_SVT_MIN16UINT ? D3D_SVT_UINT : static_cast<D3D_SHADER_VARIABLE_TYPE>(type & 0x3F);
}

/// Lists the constants of a type record, and returns the offset just after them. `types_read` bounds the work for the
/// whole shader, since records may share and nest arrays.
uint32_t add_rdef_constants(const ContainerPart& rdef, uint32_t type, ShaderConstant constant,
                            ConstantBufferLayout& buffer, uint32_t& types_read, int depth = 0) {
    const uint32_t type_class = rdef.word(type) & 0xFFFF;
    const uint32_t elements = rdef.word(type, 2) & 0xFFFF;
    rdef.expect(depth < 32 && ++types_read < 8 * largest_constant_buffer);
    if (type_class == D3D_SVC_STRUCT) {
        uint32_t end = constant.offset;
        types_read += elements; // which may have no members
        for (uint32_t element = 0; element < std::max(elements, 1U); ++element) {
            const std::string prefix =
                elements > 0 ? format_text("{}[{}].", constant.name, element) : constant.name + '.';
            const uint32_t start = next_constant_register(end);
            for (uint32_t index = 0; index < rdef.word(type, 2) >> 16; ++index) {
                const uint64_t member = rdef.word(type, 3) + uint64_t{12} * index;
                const ShaderConstant inner{.name = prefix + rdef.text(rdef.word(member)),
                                           .offset = start + rdef.word(member, 2),
                                           .needs_value = constant.needs_value,
                                           .is_initialised = constant.is_initialised};
                end =
                    std::max(end, add_rdef_constants(rdef, rdef.word(member, 1), inner, buffer, types_read, depth + 1));
            }
        }
        return end;
    }
    if (type_class > D3D_SVC_MATRIX_COLUMNS) return constant.offset;
    constant.type = stored_type(rdef.word(type) >> 16);
    constant.rows = rdef.word(type, 1) & 0xFFFF;
    constant.columns = rdef.word(type, 1) >> 16;
    constant.elements = std::max(elements, 1U);
    constant.column_major = type_class == D3D_SVC_MATRIX_COLUMNS;
    return add_constant(rdef, std::move(constant), buffer);
}

/// The record of the constant buffer, or of the structured buffer's element, with that name.
std::optional<uint64_t> find_rdef_buffer(const ContainerPart& rdef, std::string_view name) {
    for (uint64_t index = 0; index < rdef.word(0); ++index)
        if (const uint64_t record = rdef.word(4) + 24 * index; rdef.text(rdef.word(record)) == name) return record;
    return std::nullopt;
}

std::vector<ShaderConstant> rdef_element_members(const ContainerPart& rdef, const ShaderSlot& slot,
                                                 uint32_t& types_read) {
    const std::optional<uint64_t> record = find_rdef_buffer(rdef, slot.name);
    if (!record || rdef.word(*record, 1) == 0) return {};
    ConstantBufferLayout scratch{.initial_bytes = std::string(largest_constant_buffer, 0)};
    add_rdef_constants(rdef, rdef.word(rdef.word(*record, 2), 4), {.name = "element"}, scratch, types_read);
    return packed_members(std::move(scratch.constants), "element");
}

/// FXC and vkd3d both deal the numbers of a matrix's initialiser into its columns, where they belong in its rows.
void mend_initialiser(const ShaderConstant& matrix, std::string& bytes) {
    const uint32_t size = matrix.rows * matrix.columns;
    for (uint32_t first = 0; first < matrix.scalar_count(); first += size) {
        std::array<std::string, 16> numbers;
        for (uint32_t index = 0; index < size; ++index)
            numbers[index] =
                bytes.substr(matrix.offset_of(first + index % matrix.rows * matrix.columns + index / matrix.rows),
                             matrix.scalar_bytes());
        for (uint32_t index = 0; index < size; ++index)
            bytes.replace(matrix.offset_of(first + index), matrix.scalar_bytes(), numbers[index]);
    }
}

ConstantBufferLayout read_rdef_buffer(const ContainerPart& rdef, const ShaderSlot& slot, uint32_t variable_size,
                                      uint32_t& types_read) {
    constexpr uint32_t used_flag = 2;
    const std::optional<uint64_t> found = find_rdef_buffer(rdef, slot.name);
    rdef.expect(found.has_value());
    const uint64_t record = *found;
    rdef.expect(rdef.word(record, 3) <= largest_constant_buffer);

    ConstantBufferLayout buffer{slot, std::string(rdef.word(record, 3), '\0')};
    for (uint64_t index = 0; index < rdef.word(record, 1); ++index) {
        const uint64_t variable = rdef.word(record, 2) + index * variable_size;
        const uint32_t offset = rdef.word(variable, 1);
        const uint32_t initialiser = rdef.word(variable, 5);
        const bool is_read = (rdef.word(variable, 3) & used_flag) != 0;
        const ShaderConstant constant{.name = rdef.text(rdef.word(variable)),
                                      .offset = offset,
                                      .needs_value = is_read && initialiser == 0,
                                      .is_initialised = is_read && initialiser != 0};
        const size_t earlier = buffer.constants.size();
        add_rdef_constants(rdef, rdef.word(variable, 4), constant, buffer, types_read);
        if (initialiser == 0) continue;
        const std::string_view bytes = rdef.slice(initialiser, rdef.word(variable, 2));
        rdef.expect(offset + bytes.size() <= buffer.initial_bytes.size());
        buffer.initial_bytes.replace(offset, bytes.size(), bytes);
        for (const ShaderConstant& added : std::span(buffer.constants).subspan(earlier))
            mend_initialiser(added, buffer.initial_bytes);
    }
    return buffer;
}

void read_slots(const ContainerPart& rdef, Shader& shader) {
    const uint32_t model = rdef.word(16) & 0xFFFF;
    const uint32_t slot_size = model >= 0x501 ? 40 : 32;
    uint32_t types_read = 0;
    for (uint64_t index = 0; index < rdef.word(8); ++index) {
        const uint64_t record = rdef.word(12) + index * slot_size;
        rdef.expect(index < 4096);
        const uint32_t flags = rdef.word(record, 7);
        rdef.expect(rdef.word(record, 1) <= D3D_SIT_UAV_RWSTRUCTURED_WITH_COUNTER &&
                    rdef.word(record, 2) <= D3D_RETURN_TYPE_CONTINUED &&
                    rdef.word(record, 3) <= D3D_SRV_DIMENSION_BUFFEREX);
        const ShaderSlot slot{.name = rdef.text(rdef.word(record)),
                              .type = static_cast<D3D_SHADER_INPUT_TYPE>(rdef.word(record, 1)),
                              .return_type = static_cast<D3D_RESOURCE_RETURN_TYPE>(rdef.word(record, 2)),
                              .dimension = static_cast<D3D_SRV_DIMENSION>(rdef.word(record, 3)),
                              .stride = rdef.word(record, 4),
                              .components = (flags >> 2 & 3) + 1,
                              .index = rdef.word(record, 5),
                              .space = slot_size == 40 ? rdef.word(record, 8) : 0,
                              .count = rdef.word(record, 6) == UINT32_MAX ? 0 : rdef.word(record, 6)};
        if (slot.type == D3D_SIT_CBUFFER)
            shader.constant_buffers.push_back(read_rdef_buffer(rdef, slot, model >= 0x500 ? 40 : 24, types_read));
        else
            (slot.type == D3D_SIT_SAMPLER ? shader.samplers : shader.resources).push_back(slot);
        if (slot.is_structured()) shader.resources.back().members = rdef_element_members(rdef, slot, types_read);
    }
}

enum class Opcode : uint32_t {
    custom_data = 53,
    declare_resource = 88,
    declare_constant_buffer = 89,
    declare_sampler = 90,
    declare_input_primitive = 93,
    declare_input_control_points = 147,
    declare_thread_group = 155,
    declare_typed_uav = 156,
    declare_raw_uav = 157,
    declare_structured_uav = 158,
    declare_raw_resource = 161,
    declare_structured_resource = 162,
    increment_counter = 178,
    decrement_counter = 179,
};

D3D_SRV_DIMENSION declared_dimension(uint32_t token) {
    constexpr std::array dimensions{
        D3D_SRV_DIMENSION_UNKNOWN,          D3D_SRV_DIMENSION_BUFFER,          D3D_SRV_DIMENSION_TEXTURE1D,
        D3D_SRV_DIMENSION_TEXTURE2D,        D3D_SRV_DIMENSION_TEXTURE2DMS,     D3D_SRV_DIMENSION_TEXTURE3D,
        D3D_SRV_DIMENSION_TEXTURECUBE,      D3D_SRV_DIMENSION_TEXTURE1DARRAY,  D3D_SRV_DIMENSION_TEXTURE2DARRAY,
        D3D_SRV_DIMENSION_TEXTURE2DMSARRAY, D3D_SRV_DIMENSION_TEXTURECUBEARRAY};
    const uint32_t dimension = token >> 11 & 0x1F;
    return dimension < dimensions.size() ? dimensions[dimension] : D3D_SRV_DIMENSION_UNKNOWN;
}

/// What the code itself says of its registers: everything but names.
class Declarations {
public:
    Declarations(const ContainerPart& program, Shader& shader) : program_(program), shader_(shader) {}

    void read(Opcode opcode, uint64_t at, uint64_t length) {
        const uint32_t control = program_.word(at) >> 11 & 0x3F;
        switch (opcode) {
        case Opcode::declare_thread_group:
            shader_.group_size = {program_.word(at, 1), program_.word(at, 2), program_.word(at, 3)};
            break;
        case Opcode::declare_input_primitive: shader_.input_primitive = static_cast<D3D_PRIMITIVE>(control); break;
        case Opcode::declare_input_control_points: shader_.control_points = control; break;
        case Opcode::declare_constant_buffer: {
            const uint32_t registers = std::min(operand_after(at), uint32_t{D3D12_REQ_CONSTANT_BUFFER_ELEMENT_COUNT});
            shader_.constant_buffers.push_back(
                {slot(at, D3D_SIT_CBUFFER), std::string(registers * constant_register_bytes, '\0')});
            break;
        }
        case Opcode::declare_sampler:
            shader_.samplers.emplace_back(slot(at, D3D_SIT_SAMPLER)).compares = (control & 0xF) == 1;
            break;
        case Opcode::declare_resource: add_typed(at, D3D_SIT_TEXTURE); break;
        case Opcode::declare_typed_uav: add_typed(at, D3D_SIT_UAV_RWTYPED); break;
        case Opcode::declare_raw_resource: add_resource(at, D3D_SIT_BYTEADDRESS); break;
        case Opcode::declare_raw_uav: add_resource(at, D3D_SIT_UAV_RWBYTEADDRESS); break;
        case Opcode::declare_structured_resource:
            add_resource(at, D3D_SIT_STRUCTURED).stride = operand_after(at);
            break;
        case Opcode::declare_structured_uav:
            add_resource(at, D3D_SIT_UAV_RWSTRUCTURED).stride = operand_after(at);
            structured_uavs_[program_.word(at, 2)] = shader_.resources.size() - 1;
            break;
        case Opcode::increment_counter:
        case Opcode::decrement_counter:
            // The destination is a temporary register, of two words.
            if (const auto found = structured_uavs_.find(program_.word(at, std::min<uint64_t>(4, length - 1)));
                found != structured_uavs_.end())
                shader_.resources[found->second].type = D3D_SIT_UAV_RWSTRUCTURED_WITH_COUNTER;
            break;
        case Opcode::custom_data: break;
        }
    }

private:
    [[nodiscard]] bool has_spaces() const { return shader_.model >= 0x51; }
    /// The word after the register: a size, a stride or a return type.
    [[nodiscard]] uint32_t operand_after(uint64_t at) const { return program_.word(at, has_spaces() ? 5 : 3); }

    [[nodiscard]] ShaderSlot slot(uint64_t at, D3D_SHADER_INPUT_TYPE type) const {
        if (!has_spaces()) return {.type = type, .index = program_.word(at, 2)};
        const uint32_t first = program_.word(at, 3);
        const uint32_t last = program_.word(at, 4);
        return {.type = type,
                .index = first,
                .space = program_.word(at, (program_.word(at) >> 24 & 0x7F) - 1),
                .count = last == UINT32_MAX ? 0 : last - first + 1};
    }

    ShaderSlot& add_resource(uint64_t at, D3D_SHADER_INPUT_TYPE type) {
        ShaderSlot& added = shader_.resources.emplace_back(slot(at, type));
        added.dimension = D3D_SRV_DIMENSION_BUFFER;
        added.return_type = D3D_RETURN_TYPE_MIXED;
        return added;
    }

    void add_typed(uint64_t at, D3D_SHADER_INPUT_TYPE type) {
        ShaderSlot& added = add_resource(at, type);
        added.dimension = declared_dimension(program_.word(at));
        added.return_type = static_cast<D3D_RESOURCE_RETURN_TYPE>(operand_after(at) & 7);
        added.components = 4;
    }

    const ContainerPart& program_;
    Shader& shader_;
    std::map<uint32_t, size_t> structured_uavs_; // from the number that instructions use to the place in `resources`
};

bool covers(const ShaderSlot& range, const ShaderSlot& slot) {
    return range.space == slot.space && slot.index >= range.index &&
           (range.count == 0 || slot.index - range.index < range.count);
}

} // namespace

void reflect_dxbc(const ContainerPart& container, Shader& shader) {
    const ContainerPart program = dxbc_program(container);
    read_version(program, shader);
    container.expect(shader.model < 0x60);
    Declarations declarations(program, shader);
    for (uint64_t at = 8, length = 0; at < uint64_t{4} * program.word(4); at += 4 * length) {
        const auto opcode = static_cast<Opcode>(program.word(at) & 0x7FF);
        length = opcode == Opcode::custom_data ? program.word(at, 1) : program.word(at) >> 24 & 0x7F;
        program.expect(length > 0 && shader.constant_buffers.size() <= 1024);
        declarations.read(opcode, at, length);
        constexpr Opcode last_immediate_atomic{189};
        shader.has_atomics |= opcode >= Opcode::increment_counter && opcode <= last_immediate_atomic;
    }

    const std::optional<ContainerPart> rdef = container.find("RDEF");
    if (!rdef) return;
    const std::vector<ShaderSlot> declared_samplers = std::exchange(shader.samplers, {});
    const std::vector<ShaderSlot> declared_resources = std::exchange(shader.resources, {});
    shader.constant_buffers.clear();
    read_slots(*rdef, shader);
    // vkd3d leaves comparison samplers and counters out of its reflection data, so the code decides.
    for (ShaderSlot& sampler : shader.samplers)
        for (const ShaderSlot& declared : declared_samplers)
            if (covers(sampler, declared)) sampler.compares = declared.compares;
    for (ShaderSlot& resource : shader.resources)
        for (const ShaderSlot& declared : declared_resources)
            if (resource.type == D3D_SIT_UAV_RWSTRUCTURED && declared.has_counter() && covers(resource, declared))
                resource.type = declared.type;
}

} // namespace frameproof
