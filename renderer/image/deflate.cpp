#include "renderer/image/deflate.h"

#include "renderer/core/parallel.h"
#include "renderer/image/deflate_block.h"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <memory>
#include <vector>

#if FRAMEPROOF_HAS_LIBDEFLATE
#include <libdeflate.h>
#else
#include <stb_image.h>
#endif

namespace frameproof {
namespace {

constexpr uint32_t adler_modulus = 65521;

uint32_t adler32(std::string_view bytes) {
#if FRAMEPROOF_HAS_LIBDEFLATE
    return libdeflate_adler32(1, bytes.data(), bytes.size());
#else
    constexpr size_t run = 5552; // the most bytes whose sums cannot overflow
    uint32_t low = 1;
    uint32_t high = 0;
    for (size_t at = 0; at < bytes.size(); at += run) {
        for (const char byte : bytes.substr(at, run)) {
            low += static_cast<uint8_t>(byte);
            high += low;
        }
        low %= adler_modulus;
        high %= adler_modulus;
    }
    return high << 16 | low;
#endif
}

/// The sum of two runs of bytes, from the sum of each.
uint32_t combine_adler32(uint32_t first, uint32_t second, uint64_t second_size) {
    const uint64_t carried = (first & 0xFFFF) + adler_modulus - 1;
    const uint64_t high = ((first >> 16) + (second >> 16) + carried * second_size) % adler_modulus;
    return static_cast<uint32_t>(high << 16 | (carried + (second & 0xFFFF)) % adler_modulus);
}

std::string stored_adler32(uint32_t sum) {
    return {static_cast<char>(sum >> 24), static_cast<char>(sum >> 16), static_cast<char>(sum >> 8),
            static_cast<char>(sum)};
}

} // namespace

std::string zlib_compress(std::string_view bytes) {
    constexpr size_t strip_size = 128 << 10;
    const auto strip = [&](size_t index) { return bytes.substr(index * strip_size, strip_size); };
    std::vector<std::pair<std::string, uint32_t>> blocks((bytes.size() + strip_size - 1) / strip_size);
    const auto compress = [&](size_t index) { blocks[index] = {deflate_block(strip(index)), adler32(strip(index))}; };
    parallel_for(blocks.size(), compress);

    std::string stream = "\x78\x01";
    size_t size = 8;
    for (const auto& block : blocks) size += block.first.size();
    stream.reserve(size);
    uint32_t sum = 1;
    for (size_t index = 0; index < blocks.size(); ++index) {
        stream += blocks[index].first;
        sum = combine_adler32(sum, blocks[index].second, strip(index).size());
    }
    stream.append({3, 0}); // the last block, with nothing in it
    stream += stored_adler32(sum);
    return stream;
}

#if FRAMEPROOF_HAS_LIBDEFLATE

std::optional<size_t> zlib_decompress(std::string_view stream, std::span<char> bytes) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    size_t size = 0;
    const libdeflate_result result =
        libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), bytes.data(), bytes.size(), &size);
    return result == LIBDEFLATE_SUCCESS ? std::optional(size) : std::nullopt;
}

#else

std::optional<size_t> zlib_decompress(std::string_view stream, std::span<char> bytes) {
    const auto clamped = [](size_t size) { return static_cast<int>(std::min<size_t>(size, INT_MAX)); };
    const int size =
        stbi_zlib_decode_buffer(bytes.data(), clamped(bytes.size()), stream.data(), clamped(stream.size()));
    if (size < 0) return std::nullopt;
    // stb neither checks the sum nor says where it stopped reading, and some writers pad the stream.
    const uint32_t sum = adler32({bytes.data(), static_cast<size_t>(size)});
    if (stream.rfind(stored_adler32(sum)) == std::string_view::npos) return std::nullopt;
    return static_cast<size_t>(size);
}

#endif

} // namespace frameproof
