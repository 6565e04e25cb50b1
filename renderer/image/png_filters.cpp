#include "renderer/image/png_filters.h"

#include "renderer/image/image.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define FRAMEPROOF_SSE2
#endif

namespace frameproof {
namespace {

/// Whichever of the three is nearest to left + above - corner.
int paeth(int left, int above, int corner) {
    const int from_left = std::abs(above - corner);
    const int from_above = std::abs(left - corner);
    const int from_corner = std::abs(left + above - 2 * corner);
    const int other = from_above <= from_corner ? above : corner;
    return from_left <= std::min(from_above, from_corner) ? left : other;
}

// From here on, a pixel is one word of four bytes.

uint32_t load_word(const uint8_t* bytes) {
    uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

uint32_t add_bytes(uint32_t a, uint32_t b) {
    return ((a & 0x7F7F7F7F) + (b & 0x7F7F7F7F)) ^ ((a ^ b) & 0x80808080);
}

uint32_t average_bytes(uint32_t a, uint32_t b) {
    return (a & b) + (((a ^ b) & 0xFEFEFEFE) >> 1);
}

uint32_t paeth_bytes(uint32_t left, uint32_t above, uint32_t corner) {
#ifdef FRAMEPROOF_SSE2
    const __m128i zero = _mm_setzero_si128();
    const auto widen = [&](uint32_t word) {
        return _mm_unpacklo_epi8(_mm_cvtsi32_si128(static_cast<int>(word)), zero);
    };
    const auto distance = [&](__m128i value) { return _mm_max_epi16(value, _mm_sub_epi16(zero, value)); };
    const auto choose = [](__m128i test, __m128i then, __m128i otherwise) {
        return _mm_or_si128(_mm_and_si128(test, then), _mm_andnot_si128(test, otherwise));
    };
    const __m128i a = widen(left);
    const __m128i b = widen(above);
    const __m128i c = widen(corner);
    const __m128i from_a = distance(_mm_sub_epi16(b, c));
    const __m128i from_b = distance(_mm_sub_epi16(a, c));
    const __m128i from_c = distance(_mm_add_epi16(_mm_sub_epi16(b, c), _mm_sub_epi16(a, c)));
    const __m128i nearest = choose(_mm_cmpgt_epi16(from_a, _mm_min_epi16(from_b, from_c)),
                                   choose(_mm_cmpgt_epi16(from_b, from_c), c, b), a);
    return static_cast<uint32_t>(_mm_cvtsi128_si32(_mm_packus_epi16(nearest, nearest)));
#else
    uint32_t nearest = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        const auto byte = [&](uint32_t word) { return static_cast<int>(word >> shift & 0xFF); };
        nearest |= static_cast<uint32_t>(paeth(byte(left), byte(above), byte(corner))) << shift;
    }
    return nearest;
#endif
}

/// The filter Up, which we write, on four pixels at a time. Returns how many it has done.
template <size_t channels>
size_t unfilter_up([[maybe_unused]] const uint8_t* data, [[maybe_unused]] const uint8_t* previous,
                   [[maybe_unused]] uint8_t* out, [[maybe_unused]] size_t width) {
    size_t x = 0;
#ifdef FRAMEPROOF_SSE2
    const auto load = [](const uint8_t* bytes) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes)); };
    const __m128i opaque = _mm_set1_epi32(channels == 3 ? std::bit_cast<int>(Rgba8{0, 0, 0, 255}) : 0);
    for (; channels * x + 16 <= channels * width; x += 4) {
        __m128i four = load(data + channels * x);
        if constexpr (channels == 3)
            four = _mm_unpacklo_epi64(_mm_unpacklo_epi32(four, _mm_srli_si128(four, 3)),
                                      _mm_unpacklo_epi32(_mm_srli_si128(four, 6), _mm_srli_si128(four, 9)));
        _mm_storeu_si128(reinterpret_cast<__m128i*>(out + 4 * x),
                         _mm_or_si128(_mm_add_epi8(four, load(previous + 4 * x)), opaque));
    }
#endif
    return x;
}

template <size_t channels>
bool unfilter_words(const uint8_t* in, const uint8_t* previous, uint8_t* out, size_t width) {
    constexpr uint32_t opaque = channels == 3 ? std::bit_cast<uint32_t>(Rgba8{0, 0, 0, 255}) : 0;
    const size_t first = *in == 2 ? unfilter_up<channels>(in + 1, previous, out, width) : 0;
    const auto run = [&](auto predict) {
        uint32_t left = 0;
        uint32_t corner = 0;
        for (size_t x = first; x < width; ++x) {
            const uint32_t above = load_word(previous + 4 * x);
            left = add_bytes(load_word(in + 1 + channels * x), predict(left, above, corner)) | opaque;
            corner = above;
            std::memcpy(out + 4 * x, &left, sizeof left);
        }
        return true;
    };
    switch (*in) {
    case 0: return run([](uint32_t, uint32_t, uint32_t) { return 0U; });
    case 1: return run([](uint32_t left, uint32_t, uint32_t) { return left; });
    case 2: return run([](uint32_t, uint32_t above, uint32_t) { return above; });
    case 3: return run([](uint32_t left, uint32_t above, uint32_t) { return average_bytes(left, above); });
    case 4:
        return run([](uint32_t left, uint32_t above, uint32_t corner) {
            return above == corner ? left : paeth_bytes(left, above, corner); // flat areas take the short way
        });
    default: return false;
    }
}

} // namespace

bool unfilter_png_row(uint8_t* row, const uint8_t* above, size_t size, size_t step) {
    uint8_t* const data = row + 1;
    const auto run = [=](auto predict) {
        for (size_t i = 0; i < step; ++i) data[i] = static_cast<uint8_t>(data[i] + predict(0, above[i], 0));
        for (size_t i = step; i < size; ++i)
            data[i] = static_cast<uint8_t>(data[i] + predict(data[i - step], above[i], above[i - step]));
        return true;
    };
    switch (*row) {
    case 0: return true;
    case 1: return run([](int left, int, int) { return left; });
    case 2: return run([](int, int up, int) { return up; });
    case 3: return run([](int left, int up, int) { return (left + up) / 2; });
    case 4: return run([](int left, int up, int corner) { return paeth(left, up, corner); });
    default: return false;
    }
}

bool unfilter_png_row_to_rgba(const uint8_t* row, const uint8_t* above, uint8_t* out, size_t width, bool has_alpha) {
    return (has_alpha ? unfilter_words<4> : unfilter_words<3>)(row, above, out, width);
}

} // namespace frameproof
