#pragma once

#include "renderer/scene/math.h"

#include <glm/gtc/packing.hpp>

#include <cstring>
#include <string>

namespace frameproof {

/// The tables of image-based lighting are kept as the bytes that the GPU reads: four half floats for each texel.
inline constexpr size_t half_texel_bytes = 8;

inline void store_half_texel(std::string& texels, size_t index, const glm::vec3& value, float alpha = 1) {
    constexpr float largest_half = 65504;
    const uint64_t packed = glm::packHalf4x16({glm::min(value, largest_half), alpha});
    std::memcpy(texels.data() + index * half_texel_bytes, &packed, half_texel_bytes);
}

} // namespace frameproof
