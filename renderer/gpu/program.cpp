#include "renderer/gpu/program.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/gpu/rules.h"

#include <algorithm>
#include <deque>

namespace frameproof::gpu {
namespace {

void check_linkage(const Shader& vertex, const Shader& pixel, std::string_view name) {
    for (const SignatureElement& input : pixel.inputs) {
        const auto output =
            std::find_if(vertex.outputs.begin(), vertex.outputs.end(), [&](const SignatureElement& element) {
                return element.semantic == input.semantic && element.semantic_index == input.semantic_index;
            });
        if (output == vertex.outputs.end() && input.is_system_value()) continue;
        if (output == vertex.outputs.end())
            throw InputError(format_text("{}: the pixel shader reads {}{}, which the vertex shader does not write",
                                         name, input.semantic, input.semantic_index));
        if (output->register_index != input.register_index || (input.mask & ~output->mask) != 0 ||
            output->type != input.type)
            throw InputError(
                format_text("{}: {}{} is laid out differently in the two shaders; the pixel shader must declare "
                            "the vertex shader's outputs with the same order and types",
                            name, input.semantic, input.semantic_index));
    }
}

D3D12_SHADER_VISIBILITY visibility_of(ShaderStage stage) {
    if (stage == ShaderStage::compute) return D3D12_SHADER_VISIBILITY_ALL;
    return stage == ShaderStage::vertex ? D3D12_SHADER_VISIBILITY_VERTEX : D3D12_SHADER_VISIBILITY_PIXEL;
}

std::vector<ShaderSlot> elements_of(std::span<const ShaderSlot> slots) {
    std::vector<ShaderSlot> elements;
    for (const ShaderSlot& slot : slots)
        for (uint32_t index = 0; index < slot.count; ++index) {
            ShaderSlot& element = elements.emplace_back(slot);
            element.index += index;
            if (slot.count > 1) element.name += format_text("[{}]", index);
        }
    return elements;
}

/// Neighbouring registers share a range, which an array of resources needs.
std::vector<D3D12_DESCRIPTOR_RANGE> ranges_of(std::span<const ShaderSlot> slots) {
    std::vector<D3D12_DESCRIPTOR_RANGE> ranges;
    for (const ShaderSlot& slot : slots) {
        const auto type = slot.type == D3D_SIT_SAMPLER ? D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER
                          : slot.is_writable()         ? D3D12_DESCRIPTOR_RANGE_TYPE_UAV
                                                       : D3D12_DESCRIPTOR_RANGE_TYPE_SRV;
        D3D12_DESCRIPTOR_RANGE* last = ranges.empty() ? nullptr : &ranges.back();
        if (last && last->RangeType == type && last->RegisterSpace == slot.space &&
            last->BaseShaderRegister + last->NumDescriptors == slot.index)
            ++last->NumDescriptors;
        else
            ranges.push_back({type, 1, slot.index, slot.space, D3D12_DESCRIPTOR_RANGE_OFFSET_APPEND});
    }
    return ranges;
}

} // namespace

void check_program(std::span<const SharedShader> stages, std::string_view name) {
    const auto at_most = [&](size_t count, size_t limit, std::string_view what) {
        if (count > limit)
            throw InputError(
                format_text("{}: it needs {} {}; every Direct3D 12 device offers only {}", name, count, what, limit));
    };
    size_t root_words = 0;
    for (const SharedShader& shader : stages) {
        const auto writable = static_cast<size_t>(
            std::count_if(shader->resources.begin(), shader->resources.end(), std::mem_fn(&ShaderSlot::is_writable)));
        at_most(shader->samplers.size(), D3D12_COMMONSHADER_SAMPLER_SLOT_COUNT, "samplers in one stage");
        at_most(shader->resources.size() - writable, D3D12_COMMONSHADER_INPUT_RESOURCE_SLOT_COUNT,
                "textures and buffers in one stage");
        at_most(writable, shader->stage == ShaderStage::vertex ? 0 : D3D12_PS_CS_UAV_REGISTER_COUNT,
                "writable resources in this stage");
        root_words += 2 * shader->constant_buffers.size() + (shader->resources.empty() ? 0 : 1) +
                      (shader->samplers.empty() ? 0 : 1);
    }
    at_most(root_words, D3D12_MAX_ROOT_COST, "DWORDs of root signature");
    if (stages.size() == 2) check_linkage(*stages[0], *stages[1], name);
}

Program::Program(Device& device, std::vector<SharedShader> stages, std::string_view name) : stages_(std::move(stages)) {
    check_program(stages_, name);
    std::vector<D3D12_ROOT_PARAMETER> parameters;
    std::deque<std::vector<D3D12_DESCRIPTOR_RANGE>> ranges;
    for (const SharedShader& shader : stages_) {
        D3D12_ROOT_PARAMETER parameter{};
        parameter.ShaderVisibility = visibility_of(shader->stage);
        for (const ConstantBufferLayout& layout : shader->constant_buffers) {
            constant_buffers_.push_back({static_cast<UINT>(parameters.size()), &layout});
            parameter.ParameterType = D3D12_ROOT_PARAMETER_TYPE_CBV;
            parameter.Descriptor = {layout.slot.index, layout.slot.space};
            parameters.push_back(parameter);
        }
        for (const auto* slots : {&shader->resources, &shader->samplers}) {
            if (slots->empty()) continue;
            tables_.push_back({static_cast<UINT>(parameters.size()), elements_of(*slots)});
            const auto& table = ranges.emplace_back(ranges_of(tables_.back().slots));
            parameter.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
            parameter.DescriptorTable = {static_cast<UINT>(table.size()), table.data()};
            parameters.push_back(parameter);
        }
    }
    const ComPtr<ID3DBlob> blob = platform::serialize_root_signature(
        {static_cast<UINT>(parameters.size()), parameters.data(), 0, nullptr,
         is_compute() ? D3D12_ROOT_SIGNATURE_FLAG_NONE : D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT});
    device.check(
        device->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(), IID_PPV_ARGS(&root_signature_)),
        format_text("create the root signature of {}", name));
}

void Program::bind(CommandList& list) const {
    if (is_compute())
        list->SetComputeRootSignature(root_signature());
    else
        list->SetGraphicsRootSignature(root_signature());
}

void Program::set_constants(CommandList& list, UINT parameter, D3D12_GPU_VIRTUAL_ADDRESS address) const {
    check_constant_address(address);
    if (is_compute())
        list->SetComputeRootConstantBufferView(parameter, address);
    else
        list->SetGraphicsRootConstantBufferView(parameter, address);
}

ResourceTables::ResourceTables(const Program& program, Descriptors& descriptors,
                               const std::function<View(const ShaderSlot&)>& view_of,
                               const std::function<D3D12_SAMPLER_DESC(const ShaderSlot&)>& sampler_of)
    : compute_(program.is_compute()) {
    for (const Program::TableParameter& table : program.tables()) {
        if (table.slots.front().type == D3D_SIT_SAMPLER) {
            std::vector<D3D12_SAMPLER_DESC> samplers;
            for (const ShaderSlot& slot : table.slots) samplers.push_back(sampler_of(slot));
            tables_.emplace_back(table.index, descriptors.sampler_table(samplers));
        } else {
            for (const ShaderSlot& slot : table.slots) views_.push_back(view_of(slot));
            tables_.emplace_back(table.index, descriptors.view_table(std::span(views_).last(table.slots.size())));
        }
    }
}

void ResourceTables::bind(CommandList& list) const {
    for (const View& view : views_) list.use(view);
    for (const auto& [parameter, table] : tables_) {
        if (compute_)
            list->SetComputeRootDescriptorTable(parameter, table);
        else
            list->SetGraphicsRootDescriptorTable(parameter, table);
    }
}

} // namespace frameproof::gpu
