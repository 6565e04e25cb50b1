#include "renderer/image/encode.h"

#include "renderer/core/error.h"
#include "renderer/core/parallel.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/values.h"
#include "renderer/core/write_file.h"
#include "renderer/image/convert.h"
#include "renderer/image/exr.h"
#include "renderer/image/npy.h"
#include "renderer/image/png.h"

#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <numeric>
#include <span>
#include <vector>

namespace {

constexpr uint16_t strip_bytes = 65'000; // so that zlib never has to slide its window

/// Raw Deflate that ends on a whole byte, so that the next strip can follow it. libdeflate cannot do that.
std::string deflate_strip(std::span<const unsigned char> bytes, bool is_last) {
    // A model on a plain background filters to runs of zeros, which Z_RLE packs both faster and smaller.
    const uint16_t zeros =
        std::accumulate(bytes.begin(), bytes.end(), uint16_t{0}, [](uint16_t sum, unsigned char byte) {
            return static_cast<uint16_t>(sum + (byte == 0 ? 1 : 0));
        });
    const int strategy = zeros > bytes.size() * 3 / 4 ? Z_RLE : Z_DEFAULT_STRATEGY;
    z_stream stream{};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, strategy) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
    constexpr uInt flush_bytes = 16;
    stream.next_in = const_cast<Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    stream.avail_out = static_cast<uInt>(deflateBound(&stream, stream.avail_in)) + flush_bytes;
    const auto room = std::make_unique_for_overwrite<char[]>(stream.avail_out);
    stream.next_out = reinterpret_cast<Bytef*>(room.get());
    deflate(&stream, is_last ? Z_FINISH : Z_SYNC_FLUSH); // it cannot fail with that much room
    return {room.get(), stream.total_out};
}

/// A zlib stream, made on all cores as pigz does. Returns memory from malloc, which stb_image_write frees.
unsigned char* compress_for_stb(const unsigned char* first, int size, int* stream_size, int /*quality*/) try {
    const std::span bytes(first, static_cast<size_t>(size));
    std::vector<std::string> strips((bytes.size() + strip_bytes - 1) / strip_bytes);
    frameproof::parallel_for(strips.size(), [&](size_t index) {
        const std::span rest = bytes.subspan(index * strip_bytes);
        strips[index] =
            deflate_strip(rest.first(std::min<size_t>(rest.size(), strip_bytes)), index + 1 == strips.size());
    });
    std::string stream = "\x78\x01" + frameproof::join(strips, "");
    const uint32_t checksum = libdeflate_adler32(1, first, bytes.size());
    for (int shift = 24; shift >= 0; shift -= 8) stream += static_cast<char>(checksum >> shift);
    auto* copy = static_cast<unsigned char*>(std::malloc(stream.size()));
    *stream_size = static_cast<int>(stream.size());
    if (copy) std::ranges::copy(stream, copy);
    return copy;
} catch (const std::bad_alloc&) {
    return nullptr;
}

} // namespace

#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, size)
#define STBIW_ZLIB_COMPRESS compress_for_stb
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC // Draco has an stb too, and so may a program that links our library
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

/// From RGBA in unorm16.
std::string encode_png16(const Pixels& picture) {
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

std::string encode_numbers_as_png(const Pixels& array, int bit_depth) {
    if (array.is_buffer) throw InputError("a PNG holds pictures, and this is a buffer; use .npy or .bin");
    const NumberType type = array.channels.at(0).type;
    const bool is_16_bit = bit_depth == 16 || type == NumberType::unorm16 || type == NumberType::uint16;
    const NumberType stored = is_16_bit ? NumberType::unorm16 : NumberType::unorm8;
    if (!array.is_rgba() || type != stored) return encode_numbers_as_png(to_unorm(array, stored), bit_depth);
    return is_16_bit ? encode_png16(array) : encode_png(rgba8_view(array));
}

} // namespace

std::string encode_png(const PixelView& view) {
    if (view.alpha == PixelView::Alpha::premultiplied) return encode_png(to_image(view));
    const TimedPhase phase("encode PNG");
    if (!is_opaque(view)) return encode_rows(view.pixels, view.size, 4, view.stride * sizeof(Rgba8));
    const auto rgb = std::make_unique_for_overwrite<uint8_t[]>(3 * view.size.area() + 1);
    uint8_t* to = rgb.get();
    for (int y = 0; y < view.size.height; ++y)
        for (const Rgba8& pixel : std::span(view.row(y), view.size.width)) {
            std::memcpy(to, &pixel, sizeof pixel); // the next one overwrites its alpha
            to += 3;
        }
    return encode_rows(rgb.get(), view.size, 3, size_t{3} * view.size.width);
}

void write_png(const Path& path, const PixelView& view) {
    write_file(path, encode_png(view));
}

std::string encode_jpeg(const PixelView& view, int quality) {
    const TimedPhase phase("encode JPEG");
    if (!is_opaque(view))
        throw InputError("the picture has transparent pixels, and a JPEG cannot hold them; write a .png or a .webp");
    const Image image = to_image(view);
    std::string bytes;
    const auto append = [](void* to, void* data, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), static_cast<size_t>(size));
    };
    stbi_write_jpg_to_func(append, &bytes, image.size.width, image.size.height, 4, image.pixels.data(), quality);
    return bytes;
}

std::string encode_numbers(const Pixels& array, std::string_view extension, int bit_depth) {
    if (extension == ".bin") return array.packed.empty() ? array.bytes : array.packed;
    if (extension == ".npy") return encode_npy(array);
    if (extension == ".exr") return encode_exr(array);
    if (extension == ".png") return encode_numbers_as_png(array, bit_depth);
    throw InputError("the name must end in .bin, .npy, .exr or .png");
}

void write_numbers(const Path& path, const Pixels& array) {
    write_file(path, blame(to_utf8(path), [&] { return encode_numbers(array, lower_extension(path)); }));
}

} // namespace frameproof
