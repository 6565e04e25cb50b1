#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace frameproof {

struct AdapterInfo {
    enum class Kind : uint8_t { hardware, software };

    std::string name;
    std::string driver; // its name and version
    Kind kind = Kind::hardware;
    uint32_t vendor_id = 0;
    uint32_t device_id = 0;
    uint64_t memory_bytes = 0; // dedicated video memory
    std::string runtime;       // what implements Direct3D 12, such as "vkd3d 2.1"
    std::string compiler;      // the built-in HLSL compiler and its version

    bool operator==(const AdapterInfo&) const = default;
};

/// What a device can do.
struct Capabilities {
    int shader_model = 51; // ten times the highest, so 60 is 6.0
    int binding_tier = 1;
    int wave_size = 0; // the fewest lanes; 0 without wave operations
    bool doubles = false;
    bool int64 = false;
    bool native_16_bit = false;
    bool typed_uav_loads = false; // of formats other than r32f, r32u and r32i
    bool rasterizer_ordered_views = false;
    bool layer_from_any_stage = false; // SV_RenderTargetArrayIndex without a geometry shader
    std::vector<int> msaa_counts;
    bool resource_arrays = true;
    int partial_shader_model = 0; // up to this one, bytecode runs if it uses only what shader_model has
};

} // namespace frameproof
