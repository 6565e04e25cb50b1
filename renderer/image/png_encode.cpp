#include "renderer/image/png.h"

#include "renderer/core/output.h"
#include "renderer/core/timings.h"
#include "renderer/image/png_encode.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>

#if FRAMEPROOF_HAS_LIBDEFLATE
#include <libdeflate.h>

namespace {

/// Returns memory from malloc, which stb_image_write frees.
unsigned char* zlib_compress(const unsigned char* bytes, int size, int* compressed_size, int /*quality*/) {
    thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!compressor) return nullptr;
    const size_t bound = libdeflate_zlib_compress_bound(compressor.get(), size);
    auto* compressed = static_cast<unsigned char*>(std::malloc(bound));
    if (compressed)
        *compressed_size = static_cast<int>(libdeflate_zlib_compress(compressor.get(), bytes, size, compressed, bound));
    return compressed;
}

} // namespace

#define STBIW_ZLIB_COMPRESS zlib_compress
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, size)
#endif

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace frameproof {
namespace {

std::string encode_rows(const void* first_row, Size size, int channels, size_t row_bytes) {
    // Trying all five filters on each row takes three quarters of the time and gains nothing on renders.
    static std::once_flag configured;
    std::call_once(configured, [] { stbi_write_force_png_filter = 2; });

    int length = 0;
    const std::unique_ptr<unsigned char, decltype(&std::free)> png(
        stbi_write_png_to_mem(static_cast<const unsigned char*>(first_row), static_cast<int>(row_bytes), size.width,
                              size.height, channels, &length),
        std::free);
    if (!png) throw std::bad_alloc();
    return {reinterpret_cast<const char*>(png.get()), static_cast<size_t>(length)};
}

bool is_opaque(const PixelView& view) {
    if (view.alpha == PixelView::Alpha::ignored) return true;
    for (int y = 0; y < view.size.height; ++y)
        if (!std::all_of(view.row(y), view.row(y) + view.size.width, [](Rgba8 pixel) { return pixel.a == 255; }))
            return false;
    return true;
}

std::string encode_opaque(const PixelView& view) {
    const size_t row_bytes = size_t{3} * view.size.width;
    // One spare byte lets each pixel be moved as a whole word.
    const auto rgb = std::make_unique_for_overwrite<uint8_t[]>(row_bytes * view.size.height + 1);
    for (int y = 0; y < view.size.height; ++y) {
        const Rgba8* from = view.row(y);
        uint8_t* to = &rgb[y * row_bytes];
        for (int x = 0, width = view.size.width; x < width; ++x) std::memcpy(to + size_t{3} * x, from + x, 4);
    }
    return encode_rows(rgb.get(), view.size, 3, row_bytes);
}

} // namespace

std::string encode_png(const PixelView& view) {
    if (view.alpha == PixelView::Alpha::premultiplied) return encode_png(to_image(view));
    const TimedPhase phase("encode PNG");
    return is_opaque(view) ? encode_opaque(view) : encode_rows(view.pixels, view.size, 4, view.stride * sizeof(Rgba8));
}

std::string encode_png16(const NumberArray& picture) {
    const TimedPhase phase("encode PNG");
    const std::string& samples = picture.bytes;
    size_t channels = 3;
    for (size_t alpha = 6; alpha < samples.size(); alpha += 8)
        if (samples[alpha] != '\xFF' || samples[alpha + 1] != '\xFF') channels = 4;
    std::string big_endian(picture.count() * channels * 2, '\0');
    for (size_t pixel = 0, to = 0; pixel < picture.count(); ++pixel)
        for (size_t byte = 0; byte < 2 * channels; ++byte) big_endian[to++] = samples[8 * pixel + (byte ^ 1)];

    // stb_image_write knows only 8 bits, but its Up filter treats all bytes alike: only the header must change.
    const int width = picture.size.width;
    std::string png = encode_rows(big_endian.data(), {2 * width, picture.size.height}, static_cast<int>(channels),
                                  2 * channels * static_cast<size_t>(width));
    constexpr size_t header_data = 16;
    auto* at = reinterpret_cast<unsigned char*>(&png[header_data]);
    stbiw__wp32(at, width);
    at[4] = 16;
    at += 9;
    stbiw__wpcrc(&at, 13);
    return png;
}

void write_png(const Path& path, const PixelView& view) {
    write_file(path, encode_png(view));
}

} // namespace frameproof
