#include "renderer/image/deflate.h"

#include <cstdlib>
#include <memory>

#if FRAMEPROOF_HAS_LIBDEFLATE
#include <libdeflate.h>
#else
extern "C" int stbi_zlib_decode_buffer(char* bytes, int size, const char* stream, int stream_size);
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

bool zlib_decompress(std::string_view stream, std::span<char> bytes) {
#if FRAMEPROOF_HAS_LIBDEFLATE
    thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    return libdeflate_zlib_decompress(decompressor.get(), stream.data(), stream.size(), bytes.data(), bytes.size(),
                                      nullptr) == LIBDEFLATE_SUCCESS;
#else
    const auto size = static_cast<int>(bytes.size());
    return stbi_zlib_decode_buffer(bytes.data(), size, stream.data(), static_cast<int>(stream.size())) == size;
#endif
}

} // namespace frameproof
