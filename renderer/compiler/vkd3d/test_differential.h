#pragma once

#include "renderer/compiler/shader_library.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/text.h"
#include "renderer/gpu/test_device.h"
#include "renderer/gpu/transfer.h"
#include "renderer/testing/dxil.h"

#include <bit>
#include <cmath>
#include <deque>
#include <random>

namespace frameproof {

/// What a shader left in a writable resource or a target.
struct ShaderOutput {
    std::string bytes;
    std::vector<D3D_SHADER_VARIABLE_TYPE> types; // of an element's words
};

/// One group of a compute shader, or a small full-screen draw, with random data that depend only on names.
class RandomRun {
public:
    static constexpr uint32_t buffer_bytes = 16384;
    static constexpr int side = 32;

    /// `reference` says what the data are, so that both compilers' shaders get the same. `before` is a vertex shader.
    RandomRun(gpu::Device& device, const SharedShader& shader, const Shader& reference, const SharedShader& before)
        : device_(device), list_(device), descriptors_(device, 512) {
        gpu::PipelineCache pipelines(device);
        const auto program = pipelines.program(before ? std::vector{before, shader} : std::vector{shader}, "shader");
        std::map<std::string, std::vector<gpu::View>> views;
        for (const Shader* declaring : {&reference, &*shader})
            for (const ShaderSlot& slot : declaring->resources)
                for (std::vector<gpu::View>& known = views[slot.name]; known.size() < slot.count;)
                    known.push_back(make_view(slot, format_text("{}{}", slot.name, std::string(known.size(), '+'))));

        const auto heaps = descriptors_.shader_visible();
        list_->SetDescriptorHeaps(static_cast<UINT>(heaps.size()), heaps.data());
        const gpu::Pipeline pipeline = before ? pipelines.graphics(program, set_targets(reference), "shader")
                                              : pipelines.compute(program, "shader");
        list_->SetPipelineState(pipeline.Get());
        program->bind(list_);
        for (const auto& [index, layout] : program->constant_buffers()) {
            const std::string bytes = constants(*layout, reference);
            program->set_constants(list_, index, list_.upload().push(bytes.data(), bytes.size()));
        }
        const auto views_of = [&](const ShaderSlot& slot) {
            return std::vector(views[slot.name].begin(), views[slot.name].begin() + slot.count);
        };
        gpu::ResourceTables(*program, descriptors_, views_of, sampler_for).bind(list_);
        before ? list_.draw(3, 1, 0, 0) : list_.dispatch(1, 1, 1);

        for (auto& [name, readback] : readbacks_) readback.record(list_);
        const gpu::FenceValue end = list_.submit();
        device.wait(end, /*timeout_seconds=*/60);
        for (auto& [name, readback] : readbacks_) outputs[name].bytes = readback.packed(end);
    }

    std::map<std::string, ShaderOutput> outputs;

private:
    using Types = std::vector<D3D_SHADER_VARIABLE_TYPE>;

    /// Small numbers, whose sums and products are exact, and which are fit to be counts and indices.
    static std::string random_words(std::string_view name, const Types& types, size_t count, bool is_signed) {
        std::minstd_rand random(static_cast<uint32_t>(hash_bytes(name)));
        // FXC takes any constant for true, but in a buffer most of its operators need every bit set.
        const int truth = !is_signed ? 2 : name == "zeros_and_ones" ? 1 : -1;
        std::string bytes(4 * count, '\0');
        for (size_t index = 0; index < count; ++index) {
            const int number = static_cast<int>(random() % (is_signed ? 64 : 16)) - (is_signed ? 32 : -1);
            const D3D_SHADER_VARIABLE_TYPE type = types[index % types.size()];
            const int word = type == D3D_SVT_FLOAT
                                 ? std::bit_cast<int>(static_cast<float>(number) / (is_signed ? 4 : 16))
                             : type == D3D_SVT_INT  ? number
                             : type == D3D_SVT_BOOL ? (number & 1) * truth
                                                    : number & 63;
            std::memcpy(&bytes[4 * index], &word, 4);
        }
        return bytes;
    }

    static D3D12_SAMPLER_DESC sampler_for(const ShaderSlot& slot) {
        const auto mode = D3D12_TEXTURE_ADDRESS_MODE_MIRROR;
        return {slot.compares            ? D3D12_FILTER_COMPARISON_MIN_MAG_MIP_LINEAR
                : slot.name == "nearest" ? D3D12_FILTER_MIN_MAG_MIP_POINT
                                         : D3D12_FILTER_MIN_MAG_MIP_LINEAR,
                mode,
                mode,
                mode,
                0,
                1,
                slot.compares ? D3D12_COMPARISON_FUNC_LESS : D3D12_COMPARISON_FUNC_NEVER,
                {},
                0,
                16};
    }

    /// Its own initialisers, and values where the reference has the other constants.
    static std::string constants(const ConstantBufferLayout& own, const Shader& reference) {
        std::string bytes = own.initial_bytes;
        for (const ConstantBufferLayout& layout : reference.constant_buffers) {
            if (layout.slot.name != own.slot.name) continue;
            bytes.resize(std::max(bytes.size(), layout.initial_bytes.size()));
            for (const ShaderConstant& constant : layout.constants) {
                const std::string words = random_words(constant.name, {constant.type}, constant.scalar_count(), false);
                for (uint32_t scalar = 0; constant.needs_value && scalar < constant.scalar_count(); ++scalar)
                    bytes.replace(constant.offset_of(scalar), 4, words, 4 * scalar, 4);
            }
        }
        return bytes;
    }

    static DXGI_FORMAT format_of(const Types& types) {
        // The formats of floats, unsigned and signed integers follow one another.
        const int offset = types[0] == D3D_SVT_FLOAT ? 0 : types[0] == D3D_SVT_UINT ? 1 : 2;
        return static_cast<DXGI_FORMAT>(offset +
                                        (types.size() == 1 ? DXGI_FORMAT_R32_FLOAT : DXGI_FORMAT_R32G32B32A32_FLOAT));
    }

    gpu::View make_view(const ShaderSlot& slot, const std::string& name) {
        const bool is_raw = slot.type == D3D_SIT_BYTEADDRESS || slot.type == D3D_SIT_UAV_RWBYTEADDRESS;
        Types types(slot.is_structured()   ? slot.stride / 4
                    : slot.components == 1 ? 1
                                           : 4,
                    slot.return_type == D3D_RETURN_TYPE_SINT ? D3D_SVT_INT
                    : slot.return_type >= D3D_RETURN_TYPE_UINT && slot.return_type != D3D_RETURN_TYPE_FLOAT
                        ? D3D_SVT_UINT
                        : D3D_SVT_FLOAT);
        for (const ShaderConstant& member : slot.members)
            for (uint32_t scalar = 0; scalar < member.scalar_count(); ++scalar)
                types.at(member.offset / 4 + scalar) = member.type;
        if (slot.is_writable()) outputs[name].types = types;
        if (slot.dimension != D3D_SRV_DIMENSION_BUFFER) return make_texture(slot, name, types);

        gpu::Buffer& buffer = buffers_.emplace_back(device_, name, buffer_bytes, gpu::Buffer::Use::gpu_write);
        const gpu::UploadArena::Allocation staged = list_.upload().allocate(buffer_bytes);
        std::memcpy(staged.data, random_words(name, types, buffer_bytes / 4, true).data(), buffer_bytes);
        list_.copy(staged, buffer, 0, buffer_bytes);
        if (slot.is_writable()) readbacks_.try_emplace(name, device_, buffer);
        return gpu::BufferView{&buffer, is_raw ? 4 : static_cast<UINT>(4 * types.size()), slot.is_structured(),
                               is_raw || slot.is_structured() ? DXGI_FORMAT_UNKNOWN : format_of(types),
                               slot.is_writable()};
    }

    gpu::View make_texture(const ShaderSlot& slot, const std::string& name, const Types& types) {
        const std::map<D3D_SRV_DIMENSION, TextureShape> shapes{
            {D3D_SRV_DIMENSION_TEXTURE1D, TextureShape::line},
            {D3D_SRV_DIMENSION_TEXTURE2D, TextureShape::flat},
            {D3D_SRV_DIMENSION_TEXTURE2DARRAY, TextureShape::array},
            {D3D_SRV_DIMENSION_TEXTURE3D, TextureShape::volume},
            {D3D_SRV_DIMENSION_TEXTURECUBE, TextureShape::cube},
            {D3D_SRV_DIMENSION_TEXTURECUBEARRAY, TextureShape::cube}};
        const TextureShape shape = shapes.at(slot.dimension);
        const bool is_single = shape == TextureShape::line || shape == TextureShape::flat;
        gpu::Texture& texture = textures_.emplace_back(
            device_, name,
            gpu::TextureDesc{.size = is_single ? Size{side, shape == TextureShape::line ? 1 : side} : Size{8, 8},
                             .format = format_of(types),
                             .shape = shape,
                             .layers = is_single ? 1 : 12,
                             .mips = slot.is_writable() ? 1 : 3,
                             .unordered_access = slot.is_writable()});
        const std::string texels = random_words(name, types, types.size() * 2 * side * side, false);
        size_t used = 0;
        for (int index = 0; index < texture.array_size() * texture.shape().mips; ++index)
            used += list_.write(texture, index, &texels[used]);
        if (slot.is_writable()) readbacks_.try_emplace(name, device_, texture, 0);
        return gpu::TextureView{&texture, {}, slot.is_writable(), slot.dimension};
    }

    gpu::GraphicsState set_targets(const Shader& reference) {
        gpu::GraphicsState state;
        std::vector<gpu::TargetView> targets;
        for (const SignatureElement& output : reference.outputs) {
            if (output.semantic != "sv_target") continue;
            const std::string name = format_text("target {}", output.semantic_index);
            const Types types(std::has_single_bit(output.mask) ? 1 : 4,
                              output.type == D3D_REGISTER_COMPONENT_FLOAT32  ? D3D_SVT_FLOAT
                              : output.type == D3D_REGISTER_COMPONENT_UINT32 ? D3D_SVT_UINT
                                                                             : D3D_SVT_INT);
            gpu::Texture& texture = textures_.emplace_back(
                device_, name,
                gpu::TextureDesc{.size = {side, side}, .format = format_of(types), .render_target = true});
            list_.clear(targets.emplace_back(descriptors_.target_view(texture)));
            state.color_formats.push_back(format_of(types));
            readbacks_.try_emplace(name, device_, texture, 0);
            // What the shader does not declare is undefined.
            for (size_t channel = 0; channel < types.size(); ++channel)
                outputs[name].types.push_back((output.mask >> channel & 1) != 0 ? types[0] : D3D_SVT_VOID);
        }
        list_.set_targets(targets);
        list_->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
        return state;
    }

    gpu::Device& device_;
    std::deque<gpu::Buffer> buffers_;
    std::deque<gpu::Texture> textures_;
    std::map<std::string, gpu::Readback> readbacks_;
    gpu::CommandList list_;
    gpu::Descriptors descriptors_;
};

/// Runs a shader as FXC compiles it and as the built-in compiler does, on one device.
class Differential : public testing::Test {
protected:
    struct Outcome {
        std::string fxc_error;
        std::string refusal; // by the built-in compiler
        std::string differences;
        bool is_fxc_at_fault = false; // unoptimised FXC, or else DXC, gives what the built-in compiler does
    };

    void SetUp() override {
        SKIP_WITHOUT_FXC();
        if (d3d::find_fxc()) GTEST_SKIP() << "the built-in compiler is not in use";
    }

    Outcome compare(const Path& file, const std::string& source) {
        Outcome outcome;
        const auto compile = [&](std::string& error, ShaderCode code) -> SharedShader {
            code.file = file;
            code.code = source;
            try {
                return library_.user(code, std::nullopt, {});
            } catch (const InputError& refusal) {
                error = refusal.what();
                return nullptr;
            }
        };
        const auto by_microsoft = [&](std::string& error, const ShaderCode& code) {
            const UsingFxc fxc;
            return compile(error, code);
        };
        const SharedShader reference = by_microsoft(outcome.fxc_error, {});
        const SharedShader shader = reference ? compile(outcome.refusal, {}) : nullptr;
        if (!shader) return outcome;
        const SharedShader before = shader->stage == ShaderStage::pixel ? vertex_shader_for(*reference) : nullptr;
        const RandomRun found(device_, shader, *reference, before);
        const auto differences_from = [&](const SharedShader& other) {
            std::string text;
            for (const auto& [name, output] : RandomRun(device_, other, *reference, before).outputs)
                if (found.outputs.contains(name))
                    text += differences(name, output, found.outputs.at(name).bytes, source);
            return text;
        };
        outcome.differences = layout_differences(*reference, *shader) + differences_from(reference);
        for (const ShaderCode& other :
             {ShaderCode{.compiler_options = {"-Od"}}, {.shader_model = "6.0", .compiler_options = {"-HV", "2018"}}}) {
            if (outcome.differences.empty() || outcome.is_fxc_at_fault || (before && other.shader_model)) break;
            std::string ignored;
            const SharedShader second = by_microsoft(ignored, other);
            outcome.is_fxc_at_fault = second && differences_from(second).empty();
        }
        return outcome;
    }

private:
    /// A triangle that covers the target, and gives each input numbers of its own.
    SharedShader vertex_shader_for(const Shader& pixel_shader) {
        std::string parameters;
        std::string body = "float4 p = float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0.5, 1);";
        for (size_t index = 0; const SignatureElement& input : pixel_shader.inputs) {
            const bool is_position = input.semantic == "sv_position";
            if (input.is_system_value() && !is_position) continue;
            const std::string_view type = input.type == D3D_REGISTER_COMPONENT_FLOAT32 ? "float" : "uint";
            parameters += format_text(", out {}{} v{} : {}{}", type, std::popcount(input.mask), index, input.semantic,
                                      input.semantic_index);
            body += format_text("v{} = {};", index,
                                is_position ? "p" : format_text("p.xyyx * 0.5 + 0.5 + {}.0 / 8", index));
            ++index;
        }
        if (!contains(parameters, "sv_position")) {
            parameters += ", out float4 position : SV_Position";
            body += "position = p;";
        }
        const UsingFxc fxc;
        const std::string code = format_text("void main(uint id : SV_VertexID{}) {{ {} }}", parameters, body);
        return library_.user({.file = "vertex.hlsl", .code = code}, ShaderStage::vertex, {});
    }

    static std::string layout_differences(const Shader& reference, const Shader& shader) {
        std::map<std::string, std::string> layouts;
        std::string text;
        const auto check = [&](const std::string& name, const std::string& layout) {
            if (const std::string& first = layouts.emplace(name, layout).first->second; first != layout)
                text += format_text("{} is laid out as {}, not as {}\n", name, layout, first);
        };
        for (const Shader* each : {&reference, &shader}) {
            check("the group", format_text("{}x{}x{}", each->group_size[0], each->group_size[1], each->group_size[2]));
            for (const ShaderSlot& slot : each->resources)
                check(slot.name, format_text("{} bytes", slot.is_structured() ? slot.stride : 0));
            for (const ConstantBufferLayout& buffer : each->constant_buffers)
                for (const ShaderConstant& constant : buffer.constants)
                    check(constant.name, format_text("{}x{} up to {}", constant.rows, constant.columns,
                                                     constant.offset_of(constant.scalar_count() - 1)));
        }
        return text;
    }

    /// Integers are equal. Floats are close, since each compiler has its own order and its own polynomials.
    static std::string differences(std::string_view name, const ShaderOutput& expected, std::string_view found,
                                   std::string_view source) {
        constexpr size_t most_listed = 20;
        const std::vector<std::string_view> lines = split(source, '\n');
        std::string text;
        size_t count = 0;
        for (size_t word = 0; word < found.size() / 4; ++word) {
            std::array<int32_t, 2> bits{};
            std::memcpy(bits.data(), &expected.bytes[4 * word], 4);
            std::memcpy(&bits[1], &found[4 * word], 4);
            const D3D_SHADER_VARIABLE_TYPE type = expected.types[word % expected.types.size()];
            const auto [a, b] = std::bit_cast<std::array<float, 2>>(bits);
            const bool is_close = std::abs(a - b) <= 2e-4F * std::max(1.0F, std::min(std::abs(a), std::abs(b))) ||
                                  (std::isnan(a) && std::isnan(b));
            if (bits[0] == bits[1] || type == D3D_SVT_VOID || (type == D3D_SVT_FLOAT && is_close)) continue;
            if (++count > most_listed) continue;
            text += type == D3D_SVT_FLOAT ? format_text("{} for {}", b, a) : format_text("{} for {}", bits[1], bits[0]);
            text += format_text(" in {}, word {}", name, word);
            if (name == "floats" || name == "integers") { // PUT has sixteen words for each line
                text += format_text(": {}", trim(lines.at(lines.size() - 1 - (lines.size() - word / 16) % 256)));
                word |= 15;
            }
            text += '\n';
        }
        return count > most_listed ? format_text("{}and {} more\n", text, count - most_listed) : text;
    }

    CapturedWarnings warnings_;
    DiskCache no_cache_{std::nullopt};
    ShaderLibrary library_{no_cache_};
    gpu::Device device_{test_device_settings().adapter, /*debug=*/false};
};

} // namespace frameproof
