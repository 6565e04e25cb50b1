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

    bool operator==(const AdapterInfo&) const = default;
};

} // namespace frameproof
