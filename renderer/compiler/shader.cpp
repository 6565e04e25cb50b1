#include "renderer/compiler/shader.h"

#include "renderer/compiler/reflection.h"
#include "renderer/compiler/root_signature.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/scene/user_shader.h"

#include <utility>

namespace frameproof {
namespace {

/// A signature comes in three layouts: plain, with a stream (OSG5), and with a stream and a precision (?SG1).
std::vector<SignatureElement> read_signature(const ContainerPart& container, char direction) {
    std::vector<SignatureElement> elements;
    for (const auto& [tag, record_size] : {std::pair{"SG1", 32U}, {"SG5", 28U}, {"SGN", 24U}}) {
        const std::optional<ContainerPart> part = container.find(direction + std::string(tag));
        if (!part) continue;
        const bool has_stream = record_size > 24;
        for (uint64_t index = 0; index < part->word(0); ++index) {
            uint64_t record = part->word(4) + record_size * index;
            if (has_stream && part->word(std::exchange(record, record + 4)) != 0) continue;
            // From 4 on, DXIL has 16-bit and then 64-bit kinds of the same three types.
            const uint32_t type = part->word(record, 3);
            elements.push_back({to_lower(part->text(part->word(record))), part->word(record, 1),
                                static_cast<D3D_REGISTER_COMPONENT_TYPE>(type == 0 ? 0 : (type - 1) % 3 + 1),
                                part->word(record, 4), part->word(record, 5) & 0xF});
        }
        break;
    }
    return elements;
}

} // namespace

uint32_t ShaderConstant::scalar_bytes() const {
    if (type == D3D_SVT_DOUBLE || type == D3D_SVT_INT64 || type == D3D_SVT_UINT64) return 8;
    return type == D3D_SVT_FLOAT16 || type == D3D_SVT_INT16 || type == D3D_SVT_UINT16 ? 2 : 4;
}

bool ShaderConstant::takes_builtin(std::string_view value) const {
    const auto place_of = [](std::string_view listed) { return std::ranges::find(builtin_value_names, listed); };
    const bool is_matrix = place_of(value) >= place_of("view") && place_of(value) <= place_of("identity");
    return place_of(value) != std::end(builtin_value_names) && elements == 1 && is_matrix == (rows > 1);
}

std::string_view variable_name(std::string_view constant) {
    return constant.substr(0, constant.find_first_of(".["));
}

uint32_t ShaderConstant::offset_of(uint32_t scalar) const {
    const uint32_t element = scalar / (rows * columns);
    const uint32_t row = scalar / columns % rows;
    const uint32_t column = scalar % columns;
    // Each element of an array, and each row or column of a matrix, starts a new register.
    const uint32_t stride = next_constant_register((column_major ? rows : columns) * scalar_bytes());
    return offset + (column_major ? (element * columns + column) * stride + scalar_bytes() * row
                                  : (element * rows + row) * stride + scalar_bytes() * column);
}

bool ShaderSlot::is_writable() const {
    return type == D3D_SIT_UAV_RWTYPED || type == D3D_SIT_UAV_RWSTRUCTURED || type == D3D_SIT_UAV_RWBYTEADDRESS ||
           has_counter();
}

bool ShaderSlot::is_structured() const {
    return type == D3D_SIT_STRUCTURED || type == D3D_SIT_UAV_RWSTRUCTURED || has_counter();
}

bool ShaderSlot::has_counter() const {
    return type == D3D_SIT_UAV_APPEND_STRUCTURED || type == D3D_SIT_UAV_CONSUME_STRUCTURED ||
           type == D3D_SIT_UAV_RWSTRUCTURED_WITH_COUNTER;
}

std::string ShaderSlot::register_name() const {
    const char letter = type == D3D_SIT_CBUFFER ? 'b' : type == D3D_SIT_SAMPLER ? 's' : is_writable() ? 'u' : 't';
    return space == 0 ? format_text("{}{}", letter, index) : format_text("{}{},space{}", letter, index, space);
}

void read_version(const ContainerPart& program, Shader& shader) {
    const uint32_t stage = program.word(0) >> 16;
    if (stage >= shader_stage_names.size())
        throw InputError(program.file, "this is a library, or a mesh, amplification or ray-tracing shader; only "
                                       "vertex, hull, domain, geometry, pixel and compute shaders can run");
    shader.stage = static_cast<ShaderStage>(stage);
    shader.model = program.word(0) & 0xFF;
}

uint32_t add_constant(const ContainerPart& part, ShaderConstant constant, ConstantBufferLayout& buffer) {
    part.expect(constant.rows - 1 < 4 && constant.columns - 1 < 4 && constant.offset < largest_constant_buffer &&
                constant.elements - 1 < largest_constant_buffer && buffer.constants.size() < largest_constant_buffer);
    const uint32_t last = constant.offset_of(constant.scalar_count() - 1);
    const uint32_t end = last + constant.scalar_bytes();
    part.expect(end <= buffer.initial_bytes.size());
    // So that a whole word can be written at any scalar.
    if (last + 4 > buffer.initial_bytes.size()) buffer.initial_bytes.resize(next_constant_register(last + 4));
    buffer.constants.push_back(std::move(constant));
    return end;
}

std::vector<ShaderConstant> packed_members(std::vector<ShaderConstant> listed, std::string_view element) {
    uint32_t end = 0;
    for (ShaderConstant& member : listed) {
        member.name.erase(0, element.size() + 1);
        member.offset = (end + member.scalar_bytes() - 1) / member.scalar_bytes() * member.scalar_bytes();
        end = member.offset + member.scalar_count() * member.scalar_bytes();
    }
    return listed;
}

Shader Shader::reflect(std::string bytecode, std::string_view name) {
    Shader shader{std::move(bytecode)};
    const ContainerPart container{shader.bytecode, name};
    container.expect(container.slice(0, 4) == "DXBC" && container.word(24) == shader.bytecode.size());
    if (const auto flags = container.find("SFI0")) shader.features = flags->word(0) | uint64_t{flags->word(4)} << 32;
    shader.group_size = {};
    (container.find("DXIL") ? reflect_dxil : reflect_dxbc)(container, shader);

    if (shader.stage != ShaderStage::compute) shader.group_size = {1, 1, 1};
    for (const uint32_t side : shader.group_size) container.expect(side > 0);
    container.expect(shader.stage != ShaderStage::hull ||
                     shader.control_points - 1 < D3D12_IA_PATCH_MAX_CONTROL_POINT_COUNT);
    const auto name_by_register = [](ShaderSlot& slot) {
        if (slot.name.empty()) slot.name = slot.register_name();
    };
    for (ConstantBufferLayout& buffer : shader.constant_buffers) name_by_register(buffer.slot);
    for (ShaderSlot& slot : shader.resources) name_by_register(slot);
    for (ShaderSlot& slot : shader.samplers) name_by_register(slot);
    shader.inputs = read_signature(container, 'I');
    shader.outputs = read_signature(container, 'O');
    if (const auto signature = container.find("RTS0"))
        shader.static_samplers = read_static_samplers(*signature, shader.stage);
    return shader;
}

} // namespace frameproof
