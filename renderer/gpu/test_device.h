#pragma once

#include "renderer/d3d/hlsl_compiler.h"
#include "renderer/gpu/pipeline_cache.h"
#include "renderer/testing/rendering.h"

#include <cstring>

namespace frameproof::gpu {

inline SharedShader compile(std::string_view source, const std::string& profile) {
    d3d::HlslResult result = d3d::compile_hlsl({source, "test.hlsl", "main", profile});
    if (result.bytecode.empty()) throw std::runtime_error(result.messages);
    return std::make_shared<Shader>(Shader::reflect(std::move(result.bytecode), "test.hlsl"));
}

/// Whether `action` is stopped for breaking a rule whose wording holds `part`.
inline testing::AssertionResult breaks_rule(std::string_view part, const std::function<void()>& action) {
    try {
        action();
    } catch (const std::logic_error& error) {
        return contains(error.what(), part);
    }
    return testing::AssertionFailure() << "it was let pass";
}

/// A device of its own for each test, which fails if the debug layer has anything to say.
class OnDevice : public testing::Test {
protected:
    using Views = std::map<std::string, View>; // by their names in the shader
    static constexpr double timeout = 120;

    void TearDown() override { EXPECT_EQ(device.report_debug_messages(), 0U); }

    /// Submits the list, waits for it, and opens it again.
    FenceValue run() {
        const FenceValue end = list.submit();
        device.wait(end, timeout);
        list.reset();
        return end;
    }

    std::vector<uint32_t> words_in(Buffer& readback, FenceValue written) {
        std::vector<uint32_t> words(readback.size() / 4);
        std::memcpy(words.data(), Mapping(readback, device, written).data(), 4 * words.size());
        return words;
    }

    std::vector<uint32_t> read(Buffer& buffer) {
        Buffer readback(device, "readback", buffer.size(), Buffer::Use::readback);
        list.copy(buffer, readback);
        return words_in(readback, run());
    }

    /// The texels of a 32-bit format, packed tightly.
    std::vector<uint32_t> read(Texture& texture) {
        const Texture::Footprint footprint = texture.footprint(0);
        Buffer readback(device, "readback", footprint.total_bytes, Buffer::Use::readback);
        list.read_back(texture, readback);
        const std::vector<uint32_t> padded = words_in(readback, run());
        const D3D12_SUBRESOURCE_FOOTPRINT& layout = footprint.placed.Footprint;
        std::vector<uint32_t> texels;
        for (UINT row = 0; row < layout.Height; ++row) {
            const uint32_t* first = &padded[row * layout.RowPitch / 4];
            texels.insert(texels.end(), first, first + layout.Width);
        }
        return texels;
    }

    void bind(const std::shared_ptr<const Program>& program, const Pipeline& pipeline, const Views& views = {}) {
        const auto heaps = descriptors.shader_visible();
        list->SetDescriptorHeaps(static_cast<UINT>(heaps.size()), heaps.data());
        list->SetPipelineState(pipeline.Get());
        program->bind(list);
        ResourceTables(
            *program, descriptors, [&](const ShaderSlot& slot) { return std::vector{views.at(slot.name)}; }, nullptr)
            .bind(list);
    }

    std::shared_ptr<const Program> bind_compute(std::string_view source, const Views& views) {
        auto program = pipelines.program({compile(source, "cs_5_0")}, "test.hlsl");
        bind(program, pipelines.compute(program, "test.hlsl"), views);
        return program;
    }

    Device device{test_device_settings().adapter, test_device_settings().debug};
    Descriptors descriptors{device, 64};
    PipelineCache pipelines{device};
    CommandList list{device};
};

} // namespace frameproof::gpu
