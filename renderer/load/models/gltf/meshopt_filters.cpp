#include "renderer/load/models/common/bytes.h"
#include "renderer/load/models/gltf/meshopt_codec.h"
#include "renderer/scene/math.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>

namespace frameproof::gltf::meshopt {
namespace {

/// Replaces each T in the bytes by what `decode` makes of it, which has the same size.
template <class T, class Result>
void filter_each(std::span<char> bytes, Result (*decode)(T)) {
    static_assert(sizeof(T) == sizeof(Result));
    for (size_t at = 0; at < bytes.size(); at += sizeof(T)) {
        const Result result = decode(load_unaligned<T>(&bytes[at]));
        std::memcpy(&bytes[at], &result, sizeof result);
    }
}

/// A normalised integer. A damaged stream can give any value, NaN included.
template <class T>
T quantised(float value) {
    const float least = std::is_signed_v<T> ? -1 : 0;
    return static_cast<T>(std::lround((value > least ? std::min(value, 1.0F) : least) * std::numeric_limits<T>::max()));
}

template <class T>
glm::vec<4, T> from_octahedral(glm::vec<4, T> in) {
    glm::vec3 unit = glm::vec3(in) / std::max(static_cast<float>(in.z), 1.0F);
    unit.z = 1 - std::abs(unit.x) - std::abs(unit.y);
    const float fold = std::min(unit.z, 0.0F);
    unit = glm::normalize(unit - glm::vec3(std::copysign(fold, unit.x), std::copysign(fold, unit.y), 0));
    return {quantised<T>(unit.x), quantised<T>(unit.y), quantised<T>(unit.z), in.w};
}

/// The largest component is left out, and the low two bits of the fourth number say which that is.
glm::vec<4, int16_t> from_smallest_three(glm::vec<4, int16_t> in) {
    const glm::vec3 three = glm::vec3(in) / (static_cast<float>(in.w | 3) * std::numbers::sqrt2_v<float>);
    const glm::vec4 rotated(std::sqrt(std::max(1 - glm::dot(three, three), 0.0F)), three);
    glm::vec<4, int16_t> out(0);
    for (int at = 0; at < 4; ++at) out[(in.w + at) & 3] = quantised<int16_t>(rotated[at]);
    return out;
}

float from_exponential(int32_t in) {
    return std::ldexp(static_cast<float>(static_cast<int32_t>(static_cast<uint32_t>(in) << 8) >> 8), in >> 24);
}

/// The top bit of alpha gives the precision.
template <class T>
glm::vec<4, T> from_ycocg(glm::vec<4, T> in) {
    const int full = (1 << std::bit_width(in.w | 1U)) - 1;
    const glm::ivec2 chroma(glm::vec<2, std::make_signed_t<T>>(in.y, in.z));
    const int alpha = in.w & full >> 1;
    const glm::vec4 color =
        glm::vec4(in.x + chroma.x - chroma.y, in.x + chroma.y, in.x - chroma.x - chroma.y, alpha << 1 | (alpha & 1)) /
        static_cast<float>(full);
    return {quantised<T>(color.r), quantised<T>(color.g), quantised<T>(color.b), quantised<T>(color.a)};
}

} // namespace

void undo_filter(Filter filter, std::span<char> elements, size_t stride) {
    switch (filter) {
    case Filter::none: return;
    case Filter::octahedral:
        return stride == 4 ? filter_each(elements, from_octahedral<int8_t>)
                           : filter_each(elements, from_octahedral<int16_t>);
    case Filter::quaternion: return filter_each(elements, from_smallest_three);
    case Filter::exponential: return filter_each(elements, from_exponential);
    case Filter::color:
        return stride == 4 ? filter_each(elements, from_ycocg<uint8_t>) : filter_each(elements, from_ycocg<uint16_t>);
    }
}

} // namespace frameproof::gltf::meshopt
