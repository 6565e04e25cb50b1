#include "renderer/image/decode.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/timings.h"
#include "renderer/image/exr.h"
#include "renderer/image/png.h"
#include "renderer/image/png_chunks.h"
#include "renderer/image/png_decode.h"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_FAILURE_USERMSG
#define STBI_NO_STDIO
#define STBI_SUPPORT_ZLIB // for deflate.cpp
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_ONLY_HDR
#include <stb_image.h>

#if FRAMEPROOF_HAS_WEBP
#include <webp/decode.h>
#endif

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <memory>

namespace frameproof {
namespace {

const stbi_uc* unsigned_bytes(std::string_view bytes) {
    return reinterpret_cast<const stbi_uc*>(bytes.data());
}

/// stb_image counts in ints. This is for headers, which need only the start.
int stb_length(std::string_view bytes) {
    return static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX));
}

bool is_png(std::string_view bytes) {
    return bytes.starts_with(png_signature.substr(0, 4));
}

bool is_webp(std::string_view bytes) {
    return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}

uint64_t little_endian(std::string_view bytes, size_t at, size_t count) {
    uint64_t number = 0;
    for (size_t i = count; i-- > 0;) number = number << 8 | (at + i < bytes.size() ? unsigned_bytes(bytes)[at + i] : 0);
    return number;
}

/// No whole file of that size is shorter, however well it is compressed. PngReader has its own bound.
uint64_t least_file_bytes(std::string_view bytes, Size size) {
    if (is_webp(bytes)) return little_endian(bytes, 4, 4);
    if (bytes.starts_with("\xFF")) return size.area() / 1024; // JPEG: a bit for each 8x8 block, halved for subsampling
    if (bytes.starts_with("#?")) return uint64_t{4} * std::min(size.width, size.height); // Radiance: a pixel a line
    if (bytes.starts_with("BM"))
        return size.area() * little_endian(bytes, little_endian(bytes, 14, 4) == 12 ? 24 : 28, 2) / 8;
    const bool is_run_length_tga = little_endian(bytes, 2, 1) > 8;
    const uint64_t pixel_bytes = little_endian(bytes, 16, 1) / 8;
    return is_run_length_tga ? size.area() * (1 + pixel_bytes) / 128 : size.area() * pixel_bytes;
}

#if FRAMEPROOF_HAS_WEBP
Size webp_size(std::string_view bytes, std::string_view name) {
    Size size;
    if (!WebPGetInfo(unsigned_bytes(bytes), bytes.size(), &size.width, &size.height))
        refuse_image(name, "the WebP header is damaged");
    return checked_image_size(size.width, size.height, name);
}

Image decode_webp(std::string_view bytes, std::string_view name) {
    Image image(image_size(bytes, name));
    WebPDecoderConfig config{};
    if (!WebPInitDecoderConfig(&config)) throw std::logic_error("libwebp does not match its header");
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {reinterpret_cast<uint8_t*>(image.pixels.data()), image.size.width * int{sizeof(Rgba8)},
                            image.pixels.size() * sizeof(Rgba8)};
    const VP8StatusCode status = WebPDecode(unsigned_bytes(bytes), bytes.size(), &config);
    if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
    if (status != VP8_STATUS_OK) refuse_image(name, "the WebP is cut short, damaged or animated");
    return image;
}
#else
Size webp_size(std::string_view /*bytes*/, std::string_view name) {
    refuse_image(name, "this frameproof was built without WebP");
}

Image decode_webp(std::string_view bytes, std::string_view name) {
    return Image(webp_size(bytes, name));
}
#endif

/// Feeds stb_image, which takes the end of a file for zeros, and notices when it does.
struct StbSource {
    static int read(void* user, char* to, int wanted) {
        auto& source = *static_cast<StbSource*>(user);
        if (!source.buffer) source.buffer = to;
        const auto given = static_cast<int>(source.rest.copy(to, static_cast<size_t>(wanted)));
        source.rest.remove_prefix(static_cast<size_t>(given));
        // Into its own buffer it reads ahead; anywhere else it needs all that it asks for.
        if (given < wanted && (given == 0 || to != source.buffer)) source.ran_out = true;
        return given;
    }
    static void skip(void* user, int count) {
        std::string_view& bytes = static_cast<StbSource*>(user)->rest;
        bytes.remove_prefix(std::min(static_cast<size_t>(count), bytes.size()));
    }
    static int is_at_end(void* user) { return static_cast<StbSource*>(user)->rest.empty() ? 1 : 0; }

    std::string_view rest;
    const char* buffer = nullptr;
    bool ran_out = false;
};

Size stb_size(std::string_view bytes, std::string_view name) {
    for (const auto& [signature, format] : {std::pair{"II*", "TIFF"},
                                            {"MM", "TIFF"},
                                            {"\xABKTX", "KTX"},
                                            {"DDS ", "DDS"},
                                            {"GIF8", "GIF"},
                                            {"8BPS", "Photoshop"}})
        if (bytes.starts_with(signature)) refuse_image(name, format_text("it is a {} file; convert it to PNG", format));
    Size size;
    if (!stbi_info_from_memory(unsigned_bytes(bytes), stb_length(bytes), &size.width, &size.height, nullptr))
        refuse_image(name, "it is damaged, or not a PNG, JPEG, WebP, BMP or TGA file");
    // A BMP's height is negative when its top is first.
    return checked_image_size(size.width, std::abs(int64_t{size.height}), name);
}

Image decode_with_stb(std::string_view bytes, std::string_view name, Size size) {
    const stbi_io_callbacks callbacks{StbSource::read, StbSource::skip, StbSource::is_at_end};
    StbSource source{bytes};
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_callbacks(&callbacks, &source, &size.width, &size.height, nullptr, 4), stbi_image_free);
    if (source.ran_out) refuse_image(name, "the file is cut short");
    if (!pixels) {
        const std::string_view cause = stbi_failure_reason() ? stbi_failure_reason() : "it is damaged";
        if (cause == "Out of memory") throw std::bad_alloc();
        refuse_image(name, cause);
    }
    Image image(size);
    std::memcpy(static_cast<void*>(image.pixels.data()), pixels.get(), size.area() * sizeof(Rgba8));
    return image;
}

} // namespace

void refuse_image(std::string_view name, std::string_view cause) {
    throw InputError(name, format_text("cannot decode the image: {}", cause));
}

Size checked_image_size(int64_t width, int64_t height, std::string_view name) {
    if (width < 1 || height < 1) refuse_image(name, "it has no pixels");
    if (std::max(width, height) > limits::image_side || static_cast<uint64_t>(width * height) > limits::image_pixels)
        throw InputError(name, format_text("the image is {}x{}; the limit is {} a side and {} pixels", width, height,
                                           limits::image_side, limits::image_pixels));
    return {static_cast<int>(width), static_cast<int>(height)};
}

Size image_size(std::string_view bytes, std::string_view name) {
    if (is_png(bytes)) return png_size(bytes, name);
    if (bytes.starts_with(exr_signature)) return exr_size(bytes, name);
    const Size size = is_webp(bytes)            ? webp_size(bytes, name)
                      : bytes.starts_with("#?") ? hdr_size(bytes, name)
                                                : stb_size(bytes, name);
    if (bytes.size() < least_file_bytes(bytes, size))
        refuse_image(name, format_text("the file is cut short: {} bytes cannot hold its {}x{} pixels", bytes.size(),
                                       size.width, size.height));
    return size;
}

Image decode_image(std::string_view bytes, std::string_view name) {
    if (is_png(bytes)) return decode_png(bytes, name);
    const TimedPhase phase("decode image");
    return is_webp(bytes) ? decode_webp(bytes, name) : decode_with_stb(bytes, name, image_size(bytes, name));
}

HdrImage decode_environment(std::string_view bytes, std::string_view name) {
    if (bytes.starts_with("#?")) return decode_hdr(bytes, name);
    if (!bytes.starts_with(exr_signature)) throw InputError(name, "not a Radiance .hdr or an EXR image");
    const Pixels pixels = decode_exr(bytes, name);
    std::vector<float> values = to_floats(pixels);
    // Lossy compression leaves values below 0, and a sun in halves may overflow.
    constexpr float brightest = 65504;
    for (size_t at = 0; at < 3 * pixels.size.area(); ++at) {
        const float value = values[at + at / 3];
        values[at] = !(value > 0) ? 0 : std::isinf(value) ? brightest : value;
    }
    values.resize(3 * pixels.size.area());
    return {pixels.size, std::move(values)};
}

} // namespace frameproof
