#include "renderer/gpu/device_probe.h"

#include "renderer/compiler/loop_bounds.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/d3d/hlsl_compiler.h"
#include "renderer/gpu/pipeline_cache.h"
#include "renderer/gpu/transfer.h"

namespace frameproof::gpu {
namespace {

constexpr char probe_source[]{
#include "device_probe.hlsl.inc"
    '\0'};
constexpr char wave_probe[]{
#include "device_probe.dxil.inc"
};

bool all_threads_pass(Device& device, std::string bytecode) {
    constexpr std::string_view name = "the probe of the device";
    constexpr std::string_view four_ones("\1\0\0\0\1\0\0\0\1\0\0\0\1\0\0\0", 16);
    PipelineCache pipelines(device);
    const auto program =
        pipelines.program({std::make_shared<Shader>(Shader::reflect(std::move(bytecode), name))}, name);
    Buffer passed(device, "passed", four_ones.size(), Buffer::Use::gpu_write);
    Readback readback(device, passed);
    Descriptors descriptors(device, 1);
    const auto view = [&](const ShaderSlot& /*slot*/) {
        return std::vector<View>{BufferView{.buffer = &passed, .structured = true, .writable = true}};
    };

    CommandList list(device);
    const auto heaps = descriptors.shader_visible();
    list->SetDescriptorHeaps(static_cast<UINT>(heaps.size()), heaps.data());
    list->SetPipelineState(pipelines.compute(program, name).Get());
    program->bind(list);
    ResourceTables(*program, descriptors, view, nullptr).bind(list);
    list.dispatch(1, 1, 1);
    readback.record(list);
    const FenceValue end = list.submit();
    if (!device.drain(end, /*timeout_seconds=*/600)) throw DeviceError("the probe of the device did not finish");
    return readback.packed(end) == four_ones;
}

} // namespace

bool DeviceProbe::passes(std::string_view entry) {
    if (const auto known = passed_.find(entry); known != passed_.end()) return known->second;
    const auto run = [&]() -> std::string {
        std::string bytecode =
            entry == "waves"
                ? std::string(wave_probe, sizeof wave_probe)
                : d3d::compile_hlsl({probe_source, "device_probe.hlsl", std::string(entry), "cs_5_0"}).bytecode;
        return all_threads_pass(device_, std::move(bytecode)) ? "passed" : "failed";
    };
    const AdapterInfo& adapter = device_.adapter();
    const std::string inputs =
        format_text("{}\n{}\n{}\n{}\n{}", adapter.name, adapter.driver, adapter.runtime, entry, probe_source);
    return passed_[entry] = cache_.get("probes", inputs, run) == "passed";
}

void DeviceProbe::check(const Shader& shader) {
    constexpr uint32_t safe_turns = 65'000; // lavapipe's limit is 65,535, and a loop that no thread enters takes one
    if (device_.adapter().kind != AdapterInfo::Kind::software) return;
    const auto refuse = [&](std::string_view needed, std::string_view fault) {
        throw InputError(format_text("the shader has {}, and {} {}; use lavapipe of Mesa 25 or later, which "
                                     "frameproof's packages and scripts/setup bring, and which is taken unless a "
                                     "variable such as VK_ICD_FILENAMES names another",
                                     needed, device_.adapter().driver, fault));
    };
    if (shader.has_wave_operations() && !passes("waves")) refuse("wave operations", "gets them wrong");
    if (!loops_end_within(shader, 0) && !passes("long_loops") && !loops_end_within(shader, safe_turns))
        refuse(format_text("loops that are not proved to end within {} turns", safe_turns), "cuts such loops short");
}

} // namespace frameproof::gpu
