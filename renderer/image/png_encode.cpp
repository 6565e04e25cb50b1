#include "renderer/image/png.h"

#include "renderer/core/pages.h"
#include "renderer/core/parallel.h"
#include "renderer/core/timings.h"
#include "renderer/core/write_file.h"
#include "renderer/image/deflate.h"
#include "renderer/image/png_encode.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>

#if FRAMEPROOF_HAS_LIBDEFLATE
#include <libdeflate.h>
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, size)
#endif

namespace {

void* allocate_for_stb(size_t bytes) {
    void* memory = std::malloc(bytes);
    if (memory) frameproof::prefer_huge_pages(memory, bytes);
    return memory;
}

/// Returns memory from malloc, which stb_image_write frees.
unsigned char* compress_for_stb(const unsigned char* bytes, int size, int* stream_size, int /*quality*/) try {
    const std::string stream =
        frameproof::zlib_compress({reinterpret_cast<const char*>(bytes), static_cast<size_t>(size)});
    auto* copy = static_cast<unsigned char*>(std::malloc(stream.size()));
    if (copy) std::ranges::copy(stream, copy);
    *stream_size = static_cast<int>(stream.size());
    return copy;
} catch (const std::bad_alloc&) {
    return nullptr;
}

} // namespace

#define STBIW_MALLOC allocate_for_stb
#define STBIW_REALLOC std::realloc
#define STBIW_FREE std::free
#define STBIW_ZLIB_COMPRESS compress_for_stb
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

void drop_alpha(const Rgba8* from, size_t count, uint8_t* to) {
    // Two pixels at a time, as a word whose spare bytes the next one overwrites.
    size_t x = 0;
    for (uint64_t pair = 0; x + 2 < count; x += 2) {
        std::memcpy(&pair, from + x, sizeof pair);
        pair = (pair & 0xFFFFFF) | (pair >> 32 << 24);
        std::memcpy(to + 3 * x, &pair, sizeof pair);
    }
    for (; x < count; ++x) std::memcpy(to + 3 * x, from + x, 3);
}

std::string encode_opaque(const PixelView& view) {
    const auto width = static_cast<size_t>(view.size.width);
    const auto height = static_cast<size_t>(view.size.height);
    const auto rgb = std::make_unique_for_overwrite<uint8_t[]>(3 * view.size.area());
    prefer_huge_pages(rgb.get(), 3 * view.size.area());
    const size_t strip_rows = 1 + (size_t{1} << 18) / std::max<size_t>(width, 1);
    const auto pack = [&](size_t strip) {
        for (size_t y = strip * strip_rows; y < std::min(height, (strip + 1) * strip_rows); ++y)
            drop_alpha(view.row(static_cast<int>(y)), width, &rgb[3 * width * y]);
    };
    parallel_for((height + strip_rows - 1) / strip_rows, pack);
    return encode_rows(rgb.get(), view.size, 3, 3 * width);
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
