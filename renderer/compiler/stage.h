#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace frameproof {

enum class ShaderStage : uint8_t { pixel, vertex, geometry, hull, domain, compute }; // as bytecode numbers them
inline constexpr std::array<std::string_view, 6> shader_stage_names{"pixel", "vertex", "geometry",
                                                                    "hull",  "domain", "compute"};

} // namespace frameproof
