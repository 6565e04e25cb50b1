#include "renderer/image/decode_truecolor.h"

#if FRAMEPROOF_HAS_LIBDEFLATE

#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define FRAMEPROOF_SSE2_PAETH
#endif

namespace frameproof {
namespace {

// A pixel is handled as one word of four bytes.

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

/// For each byte, whichever of the three is nearest to left + above - corner.
uint32_t paeth_bytes(uint32_t left, uint32_t above, uint32_t corner) {
#ifdef FRAMEPROOF_SSE2_PAETH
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
        const int from_a = std::abs(byte(above) - byte(corner));
        const int from_b = std::abs(byte(left) - byte(corner));
        const int from_c = std::abs(byte(left) + byte(above) - 2 * byte(corner));
        nearest |= (from_a <= std::min(from_b, from_c) ? left : from_b <= from_c ? above : corner) & 0xFFU << shift;
    }
    return nearest;
#endif
}

/// Undoes the filter of one row while widening it to RGBA. `in` is its filter byte, and is followed by a spare byte.
template <size_t channels>
bool unfilter_row(const uint8_t* in, const uint8_t* previous, uint8_t* out, size_t width) {
    constexpr uint32_t opaque = channels == 3 ? std::bit_cast<uint32_t>(Rgba8{0, 0, 0, 255}) : 0;
    const auto run = [&](auto predict) {
        uint32_t left = 0;
        uint32_t corner = 0;
        for (size_t x = 0; x < width; ++x) {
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

bool inflate_rows(const std::vector<PngChunk>& chunks, uint8_t* out, size_t size) {
    std::string compressed;
    size_t length = 0;
    for (const PngChunk& chunk : chunks) length += chunk.data.size();
    compressed.reserve(length);
    for (const PngChunk& chunk : chunks)
        if (chunk.type == "IDAT") compressed += chunk.data;
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    return libdeflate_zlib_decompress(inflater.get(), compressed.data(), compressed.size(), out, size, nullptr) ==
           LIBDEFLATE_SUCCESS;
}

} // namespace

std::optional<Image> decode_truecolor_png(const std::vector<PngChunk>& chunks, Size size) {
    using namespace std::string_view_literals;
    const std::string_view format = chunks.front().data.substr(8); // depth, colour, compression, filter, interlace
    const bool has_alpha = format == "\x08\x06\0\0\0"sv;
    if (!has_alpha && format != "\x08\x02\0\0\0"sv) return std::nullopt;
    if (std::ranges::count(chunks, "tRNS"sv, &PngChunk::type) > 0) return std::nullopt;

    // Touching fresh memory costs as much as decoding, so the filtered rows are inflated into the end of the picture's
    // own. With a row to spare, writing never catches up with reading.
    const auto width = static_cast<size_t>(size.width);
    const auto height = static_cast<size_t>(size.height);
    const size_t filtered_row = 1 + width * (has_alpha ? 4 : 3);
    Image image;
    image.size = size;
    image.pixels.resize(size.area() + width + height / 4 + 2);
    auto* const bytes = reinterpret_cast<uint8_t*>(image.pixels.data());
    uint8_t* const filtered = bytes + 4 * image.pixels.size() - 1 - filtered_row * height;
    if (!inflate_rows(chunks, filtered, filtered_row * height)) return std::nullopt;

    const std::vector<uint8_t> above_first_row(4 * width);
    const auto unfilter = has_alpha ? unfilter_row<4> : unfilter_row<3>;
    for (size_t y = 0; y < height; ++y) {
        uint8_t* const out = bytes + 4 * width * y;
        if (!unfilter(filtered + filtered_row * y, y == 0 ? above_first_row.data() : out - 4 * width, out, width))
            return std::nullopt;
    }
    image.pixels.resize(size.area());
    return image;
}

} // namespace frameproof

#else

std::optional<frameproof::Image> frameproof::decode_truecolor_png(const std::vector<PngChunk>&, Size) {
    return std::nullopt;
}

#endif
