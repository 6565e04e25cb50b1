#include "renderer/gpu/program.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/gpu/rules.h"

#include <algorithm>
#include <deque>

namespace frameproof::gpu {
namespace {

void check_linkage(const Shader& first, const Shader& second, std::string_view name) {
    const std::string_view writer = shader_stage_names.at(static_cast<size_t>(first.stage));
    const std::string_view reader = shader_stage_names.at(static_cast<size_t>(second.stage));
    for (const SignatureElement& input : second.inputs) {
        const auto output = std::ranges::find_if(first.outputs, [&](const SignatureElement& element) {
            return element.semantic == input.semantic && element.semantic_index == input.semantic_index;
        });
        if (output == first.outputs.end() && input.is_system_value()) continue;
        if (output == first.outputs.end())
            throw InputError(name, format_text("the {} shader reads {}{}, which the {} shader does not write", reader,
                                               input.semantic, input.semantic_index, writer));
        if (output->register_index != input.register_index || (input.mask & ~output->mask) != 0 ||
            output->type != input.type)
            throw InputError(name,
                             format_text("{}{} is laid out differently in the two shaders; the {} shader must declare "
                                         "the {} shader's outputs with the same order and types",
                                         input.semantic, input.semantic_index, reader, writer));
    }
}

D3D12_SHADER_VISIBILITY visibility_of(ShaderStage stage) {
    constexpr std::array visibilities{D3D12_SHADER_VISIBILITY_PIXEL,    D3D12_SHADER_VISIBILITY_VERTEX,
                                      D3D12_SHADER_VISIBILITY_GEOMETRY, D3D12_SHADER_VISIBILITY_HULL,
                                      D3D12_SHADER_VISIBILITY_DOMAIN,   D3D12_SHADER_VISIBILITY_ALL};
    return visibilities.at(static_cast<size_t>(stage));
}

/// An unbounded array reaches to the end of its table, so it has one to itself.
std::vector<std::vector<ShaderSlot>> tables_of(const Shader& shader) {
    std::vector<std::vector<ShaderSlot>> tables(2);
    for (const ShaderSlot& slot : shader.resources)
        (slot.count == 0 ? tables.emplace_back() : tables[0]).push_back(slot);
    for (const ShaderSlot& slot : shader.samplers)
        for (uint32_t index = 0; index < slot.count; ++index) tables[1].push_back(element_of(slot, index));
    std::erase_if(tables, [](const auto& table) { return table.empty(); });
    return tables;
}

/// Neighbouring registers share a range, which an array of samplers needs.
std::vector<D3D12_DESCRIPTOR_RANGE> ranges_of(std::span<const ShaderSlot> slots) {
    std::vector<D3D12_DESCRIPTOR_RANGE> ranges;
    for (const ShaderSlot& slot : slots) {
        const auto type = slot.type == D3D_SIT_SAMPLER ? D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER
                          : slot.is_writable()         ? D3D12_DESCRIPTOR_RANGE_TYPE_UAV
                                                       : D3D12_DESCRIPTOR_RANGE_TYPE_SRV;
        D3D12_DESCRIPTOR_RANGE* last = ranges.empty() ? nullptr : &ranges.back();
        if (last && last->RangeType == type && last->RegisterSpace == slot.space &&
            last->BaseShaderRegister + last->NumDescriptors == slot.index)
            last->NumDescriptors += slot.count;
        else
            ranges.push_back({type, slot.count == 0 ? UINT32_MAX : slot.count, slot.index, slot.space,
                              D3D12_DESCRIPTOR_RANGE_OFFSET_APPEND});
    }
    return ranges;
}

} // namespace

ShaderSlot element_of(const ShaderSlot& array, uint32_t index) {
    ShaderSlot element = array;
    element.index += index;
    element.count = 1;
    if (array.count != 1) element.name += format_text("[{}]", index);
    return element;
}

void check_program(std::span<const SharedShader> stages, std::string_view name, int binding_tier) {
    const auto at_most = [&](size_t count, size_t limit, std::string_view what) {
        if (count > limit)
            throw InputError(name, format_text("it needs {} {}; a device of binding tier {} offers only {}", count,
                                               what, binding_tier, limit));
    };
    check_same_bytecode(stages, name);
    const bool is_basic = binding_tier == 1;
    size_t root_words = 0;
    size_t written = 0;
    for (size_t stage = 0; stage < stages.size(); ++stage) {
        const Shader& shader = *stages[stage];
        std::array<size_t, 3> counts{}; // read, written, samplers
        for (const ShaderSlot& slot : shader.resources) {
            counts.at(slot.is_writable() ? 1 : 0) += slot.count;
            if (slot.count == 0 && binding_tier < (slot.is_writable() ? 3 : 2))
                throw InputError(name, format_text("a device of binding tier {} needs a size for the array '{}'",
                                                   binding_tier, slot.name));
        }
        for (const ShaderSlot& slot : shader.samplers) counts[2] += slot.count;
        const auto is_array = [](const ConstantBufferLayout& layout) { return layout.slot.count != 1; };
        if (std::ranges::any_of(shader.constant_buffers, is_array) ||
            std::ranges::count(shader.samplers, 0U, &ShaderSlot::count) > 0)
            throw InputError(name, "arrays of constant buffers, and unbounded arrays of samplers, are not supported");
        const bool writes_anywhere =
            !is_basic || shader.stage == ShaderStage::pixel || shader.stage == ShaderStage::compute;
        at_most(counts[2],
                is_basic ? D3D12_COMMONSHADER_SAMPLER_SLOT_COUNT : D3D12_MAX_SHADER_VISIBLE_SAMPLER_HEAP_SIZE,
                "samplers in one stage");
        at_most(counts[0],
                is_basic ? D3D12_COMMONSHADER_INPUT_RESOURCE_SLOT_COUNT
                         : D3D12_MAX_SHADER_VISIBLE_DESCRIPTOR_HEAP_SIZE_TIER_1,
                "textures and buffers in one stage");
        at_most(counts[1], writes_anywhere ? D3D12_UAV_SLOT_COUNT : 0, "writable resources in this stage");
        written += counts[1];
        root_words += 2 * shader.constant_buffers.size() + tables_of(shader).size();
        if (stage > 0) check_linkage(*stages[stage - 1], shader, name);
    }
    if (binding_tier < 3)
        at_most(written, is_basic ? D3D12_PS_CS_UAV_REGISTER_COUNT : D3D12_UAV_SLOT_COUNT,
                "writable resources in all its stages");
    at_most(root_words, D3D12_MAX_ROOT_COST, "DWORDs of root signature");
}

Program::Program(Device& device, std::vector<SharedShader> stages, std::string_view name) : stages_(std::move(stages)) {
    check_program(stages_, name, device.capabilities().binding_tier);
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
        for (std::vector<ShaderSlot>& slots : tables_of(*shader)) {
            tables_.push_back({static_cast<UINT>(parameters.size()), std::move(slots)});
            const auto& table = ranges.emplace_back(ranges_of(tables_.back().slots));
            parameter.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
            parameter.DescriptorTable = {static_cast<UINT>(table.size()), table.data()};
            parameters.push_back(parameter);
        }
    }
    const ComPtr<ID3DBlob> blob = d3d::serialize_root_signature(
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
                               const std::function<std::vector<View>(const ShaderSlot&)>& views_of,
                               const std::function<D3D12_SAMPLER_DESC(const ShaderSlot&)>& sampler_of)
    : compute_(program.is_compute()) {
    for (const Program::TableParameter& table : program.tables()) {
        if (table.slots.front().type == D3D_SIT_SAMPLER) {
            std::vector<D3D12_SAMPLER_DESC> samplers;
            samplers.reserve(table.slots.size());
            for (const ShaderSlot& slot : table.slots) samplers.push_back(sampler_of(slot));
            tables_.emplace_back(table.index, descriptors.sampler_table(samplers));
            continue;
        }
        tables_.emplace_back(table.index, descriptors.next_view());
        for (const ShaderSlot& slot : table.slots) {
            const std::vector<View> views = views_of(slot);
            for (const View& view : views) descriptors.add_view(views_.emplace_back(view));
            for (size_t index = views.size(); index < slot.count; ++index) descriptors.add_null_view(slot);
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
