#pragma once

#include <cstdint>
#include <string>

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

} // namespace frameproof
