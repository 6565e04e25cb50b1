#include "renderer/image/deflate.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <memory>

#if FRAMEPROOF_HAS_LIBDEFLATE
#include <libdeflate.h>
#else
#include <stb_image.h>
#endif

// png_encode.cpp instantiates it, on top of libdeflate where there is one.
extern "C" unsigned char* stbi_zlib_compress(unsigned char* bytes, int size, int* stream_size, int quality);

namespace frameproof {

std::string zlib_compress(std::string_view bytes) {
    int size = 0;
    auto* const input = reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data())); // it only reads them
    const std::unique_ptr<unsigned char, decltype(&std::free)> stream(
        stbi_zlib_compress(input, static_cast<int>(bytes.size()), &size, 5), std::free);
    if (!stream) throw std::bad_alloc();
    return {reinterpret_cast<const char*>(stream.get()), static_cast<size_t>(size)};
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

namespace {

/// As a zlib stream stores it.
std::array<char, 4> adler32(std::span<const char> bytes) {
    constexpr uint32_t modulus = 65521;
    constexpr size_t run = 5552; // the most bytes whose sums cannot overflow
    uint32_t low = 1;
    uint32_t high = 0;
    for (size_t at = 0; at < bytes.size(); at += run) {
        for (const char byte : bytes.subspan(at, std::min(run, bytes.size() - at))) {
            low += static_cast<uint8_t>(byte);
            high += low;
        }
        low %= modulus;
        high %= modulus;
    }
    return {static_cast<char>(high >> 8), static_cast<char>(high), static_cast<char>(low >> 8), static_cast<char>(low)};
}

} // namespace

std::optional<size_t> zlib_decompress(std::string_view stream, std::span<char> bytes) {
    const auto clamped = [](size_t size) { return static_cast<int>(std::min<size_t>(size, INT_MAX)); };
    const int size =
        stbi_zlib_decode_buffer(bytes.data(), clamped(bytes.size()), stream.data(), clamped(stream.size()));
    if (size < 0) return std::nullopt;
    // stb neither checks the sum nor says where it stopped reading, and some writers pad the stream.
    const std::array sum = adler32(bytes.first(static_cast<size_t>(size)));
    if (stream.rfind({sum.data(), sum.size()}) == std::string_view::npos) return std::nullopt;
    return static_cast<size_t>(size);
}

#endif

} // namespace frameproof
