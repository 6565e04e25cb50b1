#pragma once

#include "renderer/compiler/shader.h"
#include "renderer/gpu/command_list.h"

#include <functional>

namespace frameproof::gpu {

/// Throws InputError, beginning with `name`, when shaders need more than that binding tier offers, or when one's
/// inputs are not laid out as the outputs of the one before it are.
void check_program(std::span<const SharedShader> stages, std::string_view name, int binding_tier = 1);

/// One register of an array, named as "maps[1]".
ShaderSlot element_of(const ShaderSlot& array, uint32_t index);

/// The shaders of one pipeline, with a root signature made from their reflection: for each stage, a root descriptor
/// for each constant buffer, a table of its resources, one for each unbounded array, and one of its samplers.
class Program {
public:
    /// A compute shader, or graphics stages in the pipeline's order.
    Program(Device& device, std::vector<SharedShader> stages, std::string_view name);

    [[nodiscard]] const std::vector<SharedShader>& stages() const { return stages_; }
    [[nodiscard]] ID3D12RootSignature* root_signature() const { return root_signature_.Get(); }
    [[nodiscard]] bool is_compute() const { return stages_.front()->stage == ShaderStage::compute; }

    /// What its root parameters are, in their order.
    struct ConstantParameter {
        UINT index;
        const ConstantBufferLayout* layout;
    };
    struct TableParameter {
        UINT index;
        std::vector<ShaderSlot> slots; // an array of samplers has one for each element
    };
    [[nodiscard]] const std::vector<ConstantParameter>& constant_buffers() const { return constant_buffers_; }
    [[nodiscard]] const std::vector<TableParameter>& tables() const { return tables_; }

    /// Sets the root signature, after which every parameter must be set.
    void bind(CommandList& list) const;
    void set_constants(CommandList& list, UINT parameter, D3D12_GPU_VIRTUAL_ADDRESS address) const;

private:
    std::vector<SharedShader> stages_;
    std::vector<ConstantParameter> constant_buffers_;
    std::vector<TableParameter> tables_;
    ComPtr<ID3D12RootSignature> root_signature_;
};

/// The textures, buffers and samplers of one use of a Program, written into descriptor tables.
class ResourceTables {
public:
    ResourceTables() = default;
    /// The elements of an array that `views_of` leaves out read as zeros.
    ResourceTables(const Program& program, Descriptors& descriptors,
                   const std::function<std::vector<View>(const ShaderSlot&)>& views_of,
                   const std::function<D3D12_SAMPLER_DESC(const ShaderSlot&)>& sampler_of);

    [[nodiscard]] const std::vector<View>& views() const { return views_; }
    /// Puts the resources in their states, and sets the tables.
    void bind(CommandList& list) const;

private:
    std::vector<std::pair<UINT, D3D12_GPU_DESCRIPTOR_HANDLE>> tables_;
    std::vector<View> views_;
    bool compute_ = false;
};

} // namespace frameproof::gpu
