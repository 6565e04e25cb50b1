#include "renderer/compiler/shader_description.h"

#include "renderer/compiler/root_signature.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <bit>
#include <iterator>

namespace frameproof {
namespace {

std::string_view scalar_name(D3D_SHADER_VARIABLE_TYPE type) {
    switch (type) {
    case D3D_SVT_BOOL: return "bool";
    case D3D_SVT_INT: return "int";
    case D3D_SVT_UINT: return "uint";
    case D3D_SVT_DOUBLE: return "double";
    case D3D_SVT_INT16: return "int16_t";
    case D3D_SVT_UINT16: return "uint16_t";
    case D3D_SVT_FLOAT16: return "float16_t";
    case D3D_SVT_INT64: return "int64_t";
    case D3D_SVT_UINT64: return "uint64_t";
    default: return "float";
    }
}

std::string typed_view_name(const ShaderSlot& slot) {
    // In the order of D3D_SRV_DIMENSION and of D3D_RESOURCE_RETURN_TYPE.
    constexpr std::array<std::string_view, 12> shapes{
        "Texture",     "Buffer",           "Texture1D", "Texture1DArray", "Texture2D",        "Texture2DArray",
        "Texture2DMS", "Texture2DMSArray", "Texture3D", "TextureCube",    "TextureCubeArray", "Buffer"};
    constexpr std::array<std::string_view, 9> scalars{"float", "unorm float", "snorm float", "int",   "uint",
                                                      "float", "uint",        "double",      "double"};
    return format_text("{}{}<{}{}>", slot.is_writable() ? "RW" : "", shapes.at(slot.dimension),
                       scalars.at(slot.return_type), slot.components > 1 ? std::to_string(slot.components) : "");
}

/// Rows under a heading, in columns as wide as their longest cell.
class Section {
public:
    explicit Section(std::string_view heading) : heading_(heading) {}

    void add(std::vector<std::string> row) {
        widths_.resize(std::max(widths_.size(), row.size()));
        for (size_t column = 0; column < row.size(); ++column)
            widths_[column] = std::max(widths_[column], row[column].size());
        rows_.push_back(std::move(row));
    }

    [[nodiscard]] std::string text() const {
        std::string text = rows_.empty() ? "" : format_text("  {}\n", heading_);
        for (const std::vector<std::string>& row : rows_) {
            std::string line;
            for (size_t column = 0; column < row.size(); ++column)
                line += row[column] + std::string(widths_[column] - row[column].size() + 2, ' ');
            text += format_text("    {}\n", trim(line));
        }
        return text;
    }

private:
    std::string_view heading_;
    std::vector<size_t> widths_;
    std::vector<std::vector<std::string>> rows_;
};

Json constant_json(const ShaderConstant& constant) {
    return Json::Object{{"name", constant.name}, {"type", hlsl_type(constant)}, {"offset", constant.offset}};
}

/// `bytes` is the size of a constant buffer.
Json add_resource(const Shader& shader, const ShaderSlot& slot, size_t bytes, Section& section) {
    const std::string register_name = slot.register_name();
    Json json = Json::Object{{"name", slot.name},
                             {"register", split(register_name, ',')[0]},
                             {"space", slot.space},
                             {"type", hlsl_type(slot)},
                             {"count", slot.count}};
    std::vector<std::string> notes;
    const auto note = [&](std::string_view key, Json value, std::string text) {
        json.set(key, std::move(value));
        notes.push_back(std::move(text));
    };
    if (bytes > 0) note("bytes", bytes, format_text("{} bytes", bytes));
    if (slot.is_structured()) note("stride", slot.stride, format_text("{} bytes an element", slot.stride));
    if (slot.has_counter()) note("counter", true, "with a counter");
    if (is_static_sampler(shader, slot)) note("static", true, "set by the root signature");
    if (!slot.members.empty()) {
        Json::Array members;
        std::ranges::transform(slot.members, std::back_inserter(members), constant_json);
        json.set("members", std::move(members));
    }
    const std::string count = slot.count == 1 ? "" : slot.count == 0 ? "[]" : format_text("[{}]", slot.count);
    section.add({register_name, hlsl_type(slot), slot.name + count, join(notes, ", ")});
    return json;
}

Json add_signature(const std::vector<SignatureElement>& elements, Section& section) {
    Json::Array json;
    for (const SignatureElement& element : elements) {
        const std::string type =
            hlsl_type(ShaderConstant{.type = element.type == D3D_REGISTER_COMPONENT_UINT32   ? D3D_SVT_UINT
                                             : element.type == D3D_REGISTER_COMPONENT_SINT32 ? D3D_SVT_INT
                                                                                             : D3D_SVT_FLOAT,
                                     .columns = static_cast<uint32_t>(std::popcount(element.mask))});
        json.emplace_back(
            Json::Object{{"semantic", element.semantic}, {"index", element.semantic_index}, {"type", type}});
        section.add(
            {element.semantic + (element.semantic_index > 0 ? std::to_string(element.semantic_index) : ""), type});
    }
    return json;
}

} // namespace

std::string hlsl_type(const ShaderConstant& constant) {
    std::string name(scalar_name(constant.type));
    if (constant.rows > 1) name += format_text("{}x", constant.rows);
    if (constant.rows > 1 || constant.columns > 1) name += std::to_string(constant.columns);
    return constant.elements > 1 ? format_text("{}[{}]", name, constant.elements) : name;
}

std::string hlsl_type(const ShaderSlot& slot) {
    switch (slot.type) {
    case D3D_SIT_CBUFFER: return "cbuffer";
    case D3D_SIT_TBUFFER: return "tbuffer";
    case D3D_SIT_SAMPLER: return slot.compares ? "SamplerComparisonState" : "SamplerState";
    case D3D_SIT_STRUCTURED: return "StructuredBuffer";
    case D3D_SIT_UAV_RWSTRUCTURED:
    case D3D_SIT_UAV_RWSTRUCTURED_WITH_COUNTER: return "RWStructuredBuffer";
    case D3D_SIT_UAV_APPEND_STRUCTURED: return "AppendStructuredBuffer";
    case D3D_SIT_UAV_CONSUME_STRUCTURED: return "ConsumeStructuredBuffer";
    case D3D_SIT_BYTEADDRESS: return "ByteAddressBuffer";
    case D3D_SIT_UAV_RWBYTEADDRESS: return "RWByteAddressBuffer";
    default: return typed_view_name(slot);
    }
}

ShaderDescription describe_shader(const Shader& shader) {
    Section resource_rows("Resources");
    Section constant_rows("Constants");
    Section input_rows("Inputs");
    Section output_rows("Outputs");
    Json::Array resources;
    Json::Array constants;
    for (const ConstantBufferLayout& buffer : shader.constant_buffers) {
        resources.push_back(add_resource(shader, buffer.slot, buffer.initial_bytes.size(), resource_rows));
        for (const ShaderConstant& constant : buffer.constants) {
            Json& json = constants.emplace_back(constant_json(constant));
            json.set("buffer", buffer.slot.name);
            json.set("needs_value", constant.needs_value);
            constant_rows.add({format_text("{} + {}", buffer.slot.register_name(), constant.offset),
                               hlsl_type(constant), constant.name, constant.needs_value ? "" : "needs no value"});
        }
    }
    for (const auto* slots : {&shader.resources, &shader.samplers})
        for (const ShaderSlot& slot : *slots) resources.push_back(add_resource(shader, slot, 0, resource_rows));

    const std::string_view stage = shader_stage_names[static_cast<size_t>(shader.stage)];
    const std::string model = format_text("{}.{}", shader.model >> 4, shader.model & 0xF);
    ShaderDescription info{{{"stage", stage},
                            {"shader_model", model},
                            {"resources", std::move(resources)},
                            {"constants", std::move(constants)},
                            {"inputs", add_signature(shader.inputs, input_rows)},
                            {"outputs", add_signature(shader.outputs, output_rows)}},
                           format_text("{} shader, model {}", stage, model)};
    if (const auto& size = shader.group_size; shader.stage == ShaderStage::compute) {
        info.json.emplace_back("group_size", Json::Array(size.begin(), size.end()));
        info.text += format_text(", {}x{}x{} threads a group", size[0], size[1], size[2]);
    }
    if (!shader.compiler.empty()) {
        info.json.emplace_back("compiler", shader.compiler);
        info.text += ", compiled by " + shader.compiler;
    }
    info.text += '\n' + resource_rows.text() + constant_rows.text() + input_rows.text() + output_rows.text();
    return info;
}

} // namespace frameproof
