// Reads the DXBC container's chunks. D3DReflect would serve on Windows, but older vkd3d lacks parts of it.
#include "renderer/compiler/shader.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <cstring>
#include <optional>

namespace frameproof {
namespace {

constexpr uint32_t register_bytes = 16;
constexpr uint32_t largest_constant_buffer = D3D12_REQ_CONSTANT_BUFFER_ELEMENT_COUNT * register_bytes;

/// Bytes of a container, read with bounds checks.
struct Chunk {
    void expect(bool intact) const {
        if (!intact) throw InputError(format_text("{}: the shader bytecode is damaged or cut short", file));
    }
    [[nodiscard]] std::string_view slice(uint64_t offset, uint64_t size) const {
        expect(offset + size <= bytes.size());
        return bytes.substr(offset, size);
    }
    /// The word that is `index` words after `offset`.
    [[nodiscard]] uint32_t word(uint64_t offset, uint64_t index = 0) const {
        uint32_t value = 0;
        std::memcpy(&value, slice(offset + 4 * index, 4).data(), 4);
        return value;
    }
    [[nodiscard]] std::string text(uint32_t offset) const {
        const size_t end = bytes.find('\0', offset);
        expect(end != std::string_view::npos);
        return std::string(bytes.substr(offset, end - offset));
    }
    [[nodiscard]] std::optional<Chunk> find(std::string_view tag) const {
        for (uint32_t index = 0; index < word(28); ++index) {
            const uint64_t start = word(32, index);
            if (slice(start, 4) == tag) return Chunk{slice(start + 8, word(start, 1)), file};
        }
        return std::nullopt;
    }

    std::string_view bytes;
    std::string_view file;
};

/// Lists the constants of a type record, and returns the offset just after them.
uint32_t add_constants(const Chunk& rdef, uint32_t type, ShaderConstant constant, ConstantBufferLayout& buffer,
                       int depth = 0) {
    const uint32_t type_class = rdef.word(type) & 0xFFFF;
    const uint32_t elements = rdef.word(type, 2) & 0xFFFF;
    rdef.expect(depth < 32 && buffer.constants.size() < largest_constant_buffer);
    if (type_class == D3D_SVC_STRUCT) {
        uint32_t end = constant.offset;
        for (uint32_t element = 0; element < std::max(elements, 1U); ++element) {
            const std::string prefix =
                elements > 0 ? format_text("{}[{}].", constant.name, element) : constant.name + '.';
            const uint32_t start = (end + register_bytes - 1) / register_bytes * register_bytes;
            for (uint32_t index = 0; index < rdef.word(type, 2) >> 16; ++index) {
                const uint64_t member = rdef.word(type, 3) + uint64_t{12} * index;
                const ShaderConstant inner{.name = prefix + rdef.text(rdef.word(member)),
                                           .offset = start + rdef.word(member, 2),
                                           .needs_value = constant.needs_value};
                end = std::max(end, add_constants(rdef, rdef.word(member, 1), inner, buffer, depth + 1));
            }
        }
        return end;
    }
    if (type_class > D3D_SVC_MATRIX_COLUMNS) return constant.offset;
    constant.type = static_cast<D3D_SHADER_VARIABLE_TYPE>(rdef.word(type) >> 16 & 0x3F);
    constant.rows = rdef.word(type, 1) & 0xFFFF;
    constant.columns = rdef.word(type, 1) >> 16;
    constant.elements = std::max(elements, 1U);
    constant.column_major = type_class == D3D_SVC_MATRIX_COLUMNS;
    rdef.expect(constant.rows - 1 < 4 && constant.columns - 1 < 4 && constant.offset < largest_constant_buffer);
    const uint32_t end = constant.offset_of(constant.scalar_count() - 1) + 4;
    rdef.expect(end <= buffer.initial_bytes.size());
    buffer.constants.push_back(std::move(constant));
    return end;
}

ConstantBufferLayout read_constant_buffer(const Chunk& rdef, const ShaderSlot& slot, uint32_t variable_size) {
    constexpr uint32_t used_flag = 2;
    uint64_t record = rdef.word(4);
    for (uint32_t index = 1; rdef.text(rdef.word(record)) != slot.name; ++index, record += 24)
        rdef.expect(index < rdef.word(0));
    rdef.expect(rdef.word(record, 3) <= largest_constant_buffer);

    ConstantBufferLayout buffer{slot, std::string(rdef.word(record, 3), '\0')};
    for (uint64_t index = 0; index < rdef.word(record, 1); ++index) {
        const uint64_t variable = rdef.word(record, 2) + index * variable_size;
        const uint32_t offset = rdef.word(variable, 1);
        const uint32_t initialiser = rdef.word(variable, 5);
        const ShaderConstant constant{.name = rdef.text(rdef.word(variable)),
                                      .offset = offset,
                                      .needs_value = (rdef.word(variable, 3) & used_flag) != 0 && initialiser == 0};
        add_constants(rdef, rdef.word(variable, 4), constant, buffer);
        if (initialiser == 0) continue;
        const std::string_view bytes = rdef.slice(initialiser, rdef.word(variable, 2));
        rdef.expect(offset + bytes.size() <= buffer.initial_bytes.size());
        buffer.initial_bytes.replace(offset, bytes.size(), bytes);
    }
    return buffer;
}

void read_slots(const Chunk& rdef, Shader& shader) {
    const uint32_t model = rdef.word(16) & 0xFFFF;
    const uint32_t slot_size = model >= 0x501 ? 40 : 32;
    for (uint64_t index = 0; index < rdef.word(8); ++index) {
        const uint64_t record = rdef.word(12) + index * slot_size;
        const uint32_t count = rdef.word(record, 6);
        const uint32_t flags = rdef.word(record, 7);
        rdef.expect(rdef.word(record, 1) <= D3D_SIT_UAV_RWSTRUCTURED_WITH_COUNTER &&
                    rdef.word(record, 2) <= D3D_RETURN_TYPE_CONTINUED &&
                    rdef.word(record, 3) <= D3D_SRV_DIMENSION_BUFFEREX);
        const ShaderSlot first{.name = rdef.text(rdef.word(record)),
                               .type = static_cast<D3D_SHADER_INPUT_TYPE>(rdef.word(record, 1)),
                               .return_type = static_cast<D3D_RESOURCE_RETURN_TYPE>(rdef.word(record, 2)),
                               .dimension = static_cast<D3D_SRV_DIMENSION>(rdef.word(record, 3)),
                               .stride = rdef.word(record, 4),
                               .components = (flags >> 2 & 3) + 1,
                               .index = rdef.word(record, 5),
                               .space = slot_size == 40 ? rdef.word(record, 8) : 0,
                               .count = count};
        if (count == 0 || count > D3D12_COMMONSHADER_INPUT_RESOURCE_SLOT_COUNT ||
            (count > 1 && first.type == D3D_SIT_CBUFFER))
            throw InputError(
                format_text("{}: '{}': only arrays of up to 128 textures, buffers or samplers can be bound", rdef.file,
                            first.name));
        if (first.type == D3D_SIT_CBUFFER)
            shader.constant_buffers.push_back(read_constant_buffer(rdef, first, model >= 0x500 ? 40 : 24));
        else
            (first.type == D3D_SIT_SAMPLER ? shader.samplers : shader.resources).push_back(first);
    }
}

std::vector<SignatureElement> read_signature(const Chunk& container, std::string_view tag, std::string_view wide_tag) {
    const std::optional<Chunk> wide = container.find(wide_tag);
    const std::optional<Chunk> chunk = wide ? wide : container.find(tag);
    std::vector<SignatureElement> elements;
    for (uint64_t index = 0; chunk && index < chunk->word(0); ++index) {
        const uint64_t record = chunk->word(4) + (wide ? 32 * index + 4 : 24 * index);
        elements.push_back({to_lower(chunk->text(chunk->word(record))), chunk->word(record, 1),
                            static_cast<D3D_REGISTER_COMPONENT_TYPE>(chunk->word(record, 3) & 3),
                            chunk->word(record, 4), chunk->word(record, 5) & 0xF});
    }
    return elements;
}

/// vkd3d leaves the comparison flag out of its reflection data, so the declaration in the code decides.
void read_sampler_declaration(const Chunk& program, uint64_t at, Shader& shader) {
    constexpr uint32_t comparison_mode = 1;
    const bool has_spaces = (program.word(0) & 0xFF) >= 0x51;
    const uint32_t first = program.word(at, has_spaces ? 3 : 2);
    const uint32_t last = has_spaces ? program.word(at, 4) : first;
    const uint32_t space = has_spaces ? program.word(at, 5) : 0;
    for (ShaderSlot& sampler : shader.samplers)
        if (sampler.space == space && sampler.index >= first && sampler.index <= last)
            sampler.compares = (program.word(at) >> 11 & 0xF) == comparison_mode;
}

void read_program(const Chunk& program, Shader& shader) {
    constexpr uint32_t custom_data = 53;
    constexpr uint32_t declare_sampler = 90;
    constexpr uint32_t declare_thread_group = 155;
    shader.stage = static_cast<ShaderStage>(program.word(0) >> 16);
    bool has_group = false;
    for (uint64_t at = 8, length = 0; at < uint64_t{4} * program.word(4); at += 4 * length) {
        const uint32_t opcode = program.word(at) & 0x7FF;
        length = opcode == custom_data ? program.word(at, 1) : program.word(at) >> 24 & 0x7F;
        program.expect(length > 0);
        if (opcode == declare_sampler) read_sampler_declaration(program, at, shader);
        if (opcode != declare_thread_group) continue;
        shader.group_size = {program.word(at, 1), program.word(at, 2), program.word(at, 3)};
        for (const uint32_t side : shader.group_size) program.expect(side > 0);
        has_group = true;
    }
    program.expect(has_group || shader.stage != ShaderStage::compute);
}

} // namespace

uint32_t ShaderConstant::offset_of(uint32_t scalar) const {
    const uint32_t element = scalar / (rows * columns);
    const uint32_t row = scalar / columns % rows;
    const uint32_t column = scalar % columns;
    // Each element of an array, and each row or column of a matrix, starts a new register.
    return offset + (column_major ? (element * columns + column) * register_bytes + 4 * row
                                  : (element * rows + row) * register_bytes + 4 * column);
}

bool ShaderSlot::is_writable() const {
    return type != D3D_SIT_TEXTURE && type != D3D_SIT_TBUFFER && type != D3D_SIT_STRUCTURED &&
           type != D3D_SIT_BYTEADDRESS;
}

Shader Shader::reflect(std::string bytecode, std::string_view name) {
    Shader shader{std::move(bytecode)};
    const Chunk container{shader.bytecode, name};
    container.expect(container.slice(0, 4) == "DXBC" && container.word(24) == shader.bytecode.size());
    if (container.find("DXIL"))
        throw InputError(
            format_text("{}: this is DXIL (shader model 6); compile it with fxc for shader model 5.0 or 5.1", name));
    const std::optional<Chunk> rdef = container.find("RDEF");
    if (!rdef)
        throw InputError(
            format_text("{}: the bytecode has no reflection data; compile it without /Qstrip_reflect", name));
    const std::optional<Chunk> program = container.find("SHEX") ? container.find("SHEX") : container.find("SHDR");
    container.expect(program.has_value());

    read_slots(*rdef, shader);
    read_program(*program, shader);
    shader.inputs = read_signature(container, "ISGN", "ISG1");
    shader.outputs = read_signature(container, "OSGN", "OSG1");
    return shader;
}

} // namespace frameproof
