#include "renderer/image/decode.h"

#include "renderer/core/error.h"
#include "renderer/core/files.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/timings.h"
#include "renderer/image/convert.h"
#include "renderer/image/dds.h"
#include "renderer/image/exr.h"
#include "renderer/image/npy.h"
#include "renderer/image/png.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

struct ImageFormat {
    std::string_view signature;
    std::string_view name;
    decltype(&image_size) size = nullptr;
    decltype(&decode_image) image = nullptr;
    decltype(&decode_numbers) numbers = nullptr; // where they are more than the image
    decltype(&decode_rows) rows = nullptr;       // where that takes less memory
};

void decode_other_rows(std::string_view bytes, std::string_view name, const RowSink& sink, DecodeBuffers& /*buffers*/) {
    stb_size(bytes, name);
    decode_rows_with_stb(bytes, name, sink);
}

Image decode_by_rows(std::string_view bytes, std::string_view name) {
    DecodeBuffers buffers;
    return collect_rows(image_size(bytes, name), [&](const RowSink& sink) { decode_rows(bytes, name, sink, buffers); });
}

constexpr ImageFormat image_formats[] = {
    {"\x89PNG", "a PNG", png_size, decode_png, decode_png_numbers, decode_png_rows},
    {"RIFF", "a WebP", webp_size, decode_webp},
    {exr_signature, "an EXR", exr_size, nullptr, decode_exr_channels},
    {"#?", "a Radiance", hdr_size, nullptr, decode_hdr},
    {npy_signature, "a NumPy", nullptr, nullptr, decode_npy},
    {dds_signature, "a DDS", dds_size, decode_dds_image, decode_dds_numbers},
    {"\xABKTX 20", "a KTX2", ktx2_size, decode_ktx2},
    {"\xABKTX", "a KTX 1"},
    {"II*", "a TIFF"},
    {"MM", "a TIFF"},
    {"GIF8", "a GIF"},
    {"8BPS", "a Photoshop"},
    {"", "", stb_size, decode_by_rows, nullptr, decode_other_rows}}; // TGA has no signature

const ImageFormat& format_of_image(std::string_view bytes) {
    return *std::ranges::find_if(image_formats,
                                 [&](const ImageFormat& row) { return bytes.starts_with(row.signature); });
}

template <class Function>
auto call_decoder(Function ImageFormat::*decoder, std::string_view bytes, std::string_view name) {
    const ImageFormat& format = format_of_image(bytes);
    if (!(format.*decoder)) refuse_image(name, format_text("it is {} file; convert it to PNG", format.name));
    return (format.*decoder)(bytes, name);
}

} // namespace

void refuse_image(std::string_view name, std::string_view cause) {
    throw InputError(name, format_text("cannot decode the image: {}", cause));
}

void give_rows(const PixelView& view, const RowSink& sink) {
    for (int y = 0; y < view.size.height; ++y)
        if (!sink({view.row(y), static_cast<size_t>(view.size.width)})) return;
}

Image collect_rows(Size size, const std::function<void(const RowSink&)>& give) {
    Image image;
    image.size = size;
    give([&](std::span<const Rgba8> row) {
        image.pixels.reserve(size.area()); // only now that the file has some pixels
        image.pixels.insert(image.pixels.end(), row.begin(), row.end());
        return true;
    });
    return image;
}

char* DecodeBuffers::Buffer::with_room_for(size_t count) {
    if (count > capacity) {
        *this = {};
        // What is never written costs nothing, and the next image may be a little larger.
        *this = {std::make_unique_for_overwrite<char[]>(count + count / 2), count + count / 2};
    }
    return bytes.get();
}

Size checked_image_size(int64_t width, int64_t height, std::string_view name) {
    if (width < 1 || height < 1) refuse_image(name, "it has no pixels");
    if (std::max(width, height) > limits::image_side || static_cast<uint64_t>(width * height) > limits::image_pixels)
        throw InputError(name, format_text("the image is {}x{}; the limit is {} a side and {} pixels", width, height,
                                           limits::image_side, limits::image_pixels));
    return {static_cast<int>(width), static_cast<int>(height)};
}

Size image_size(std::string_view bytes, std::string_view name) {
    return call_decoder(&ImageFormat::size, bytes, name);
}

Image decode_image(std::string_view bytes, std::string_view name) {
    const TimedPhase phase("decode image");
    return call_decoder(&ImageFormat::image, bytes, name);
}

void decode_rows(std::string_view bytes, std::string_view name, const RowSink& sink, DecodeBuffers& buffers) {
    if (const auto rows = format_of_image(bytes).rows) return rows(bytes, name, sink, buffers);
    give_rows(decode_image(bytes, name), sink);
}

Pixels decode_numbers(std::string_view bytes, std::string_view name) {
    const auto numbers = format_of_image(bytes).numbers;
    return numbers ? numbers(bytes, name) : to_numbers(decode_image(bytes, name));
}

Pixels read_numbers(const Path& path) {
    return decode_numbers(read_file(path), to_utf8(path));
}

Pixels decode_environment(std::string_view bytes, std::string_view name) {
    if (bytes.starts_with("#?")) return decode_hdr(bytes, name);
    if (!bytes.starts_with(exr_signature)) throw InputError(name, "not a Radiance .hdr or an EXR image");
    const Pixels rgba = decode_exr(bytes, name);
    const auto sources = rgba_sources(rgba, NumberType::float32);
    // Lossy compression leaves values below 0, and a sun in halves may overflow.
    return convert(rgba, std::span(sources).first(3),
                   [](size_t /*first*/, size_t /*channel*/, std::span<double> values) {
                       constexpr double brightest = 65504;
                       for (double& value : values) value = !(value > 0) ? 0 : std::isinf(value) ? brightest : value;
                   });
}

} // namespace frameproof
