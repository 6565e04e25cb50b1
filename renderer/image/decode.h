#pragma once

#include "renderer/image/number_array.h"

#include <functional>
#include <memory>

namespace frameproof {

/// Takes an image's rows from the top, and returns whether it wants the next.
using RowSink = std::function<bool(std::span<const Rgba8>)>;
void give_rows(const PixelView& view, const RowSink& sink);
Image collect_rows(Size size, const std::function<void(const RowSink&)>& give);

/// Memory that serves one image after another, since fresh memory takes longer to touch than a JPEG to decode.
struct DecodeBuffers {
    struct Buffer {
        /// What it holds is lost only if it has to grow.
        char* with_room_for(size_t count);

        std::unique_ptr<char[]> bytes;
        size_t capacity = 0;
    };

    Buffer file; // may hold the bytes to decode, which a decoder then overwrites
    Buffer inflated;
};

/// In all of these, `name` is for messages, and a broken or oversized image throws InputError.

/// The size that an image's header declares, if it is within the limits.
Size image_size(std::string_view bytes, std::string_view name);
/// PNG, JPEG, WebP, BMP, TGA, KTX2 or DDS, in 8 bits.
Image decode_image(std::string_view bytes, std::string_view name);
/// The same row by row. Of most PNG and JPEG files, it never holds all the pixels as RGBA.
void decode_rows(std::string_view bytes, std::string_view name, const RowSink& sink, DecodeBuffers& buffers);
/// Radiance .hdr or EXR, as light: RGB in float32, finite and not negative.
Pixels decode_environment(std::string_view bytes, std::string_view name);

// The single formats. png.h, exr.h, dds.h and npy.h have more.

Size png_size(std::string_view bytes, std::string_view name);
/// RGBA, in unorm16 if the file has 16 bits.
Pixels decode_png_numbers(std::string_view bytes, std::string_view name);
bool is_16_bit_png(std::string_view bytes);
void decode_png_rows(std::string_view bytes, std::string_view name, const RowSink& sink, DecodeBuffers& buffers);
Size webp_size(std::string_view bytes, std::string_view name);
Image decode_webp(std::string_view bytes, std::string_view name);
Size ktx2_size(std::string_view bytes, std::string_view name);
Image decode_ktx2(std::string_view bytes, std::string_view name);
Size hdr_size(std::string_view bytes, std::string_view name);
Pixels decode_hdr(std::string_view bytes, std::string_view name);
/// JPEG, BMP and TGA, and a PNG whose chunks have been checked.
Size stb_size(std::string_view bytes, std::string_view name);
void decode_rows_with_stb(std::string_view bytes, std::string_view name, const RowSink& sink);
/// The IDAT stream of a PNG of 8 or 16 bits that has no interlacing and no tRNS chunk, a few rows at a time.
void decode_bands_with_stb(std::string_view stream, Size size, int depth, int channels, std::string_view name,
                           const RowSink& sink, DecodeBuffers::Buffer& inflated);
Pixels decode_16_bits_with_stb(std::string_view bytes, std::string_view name);

/// For decoders: a header's size, if it is within the limits.
Size checked_image_size(int64_t width, int64_t height, std::string_view name);
[[noreturn]] void refuse_image(std::string_view name, std::string_view cause);

} // namespace frameproof
