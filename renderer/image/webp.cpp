#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/timings.h"
#include "renderer/image/decode.h"
#include "renderer/image/encode.h"

#include <webp/decode.h>
#include <webp/encode.h>

#include <cmath>
#include <memory>
#include <new>

// The chunks are those of RFC 9649, the WebP image format.
namespace frameproof {
namespace {

std::string riff_number(uint64_t number, int bytes) {
    std::string text;
    for (int index = 0; index < bytes; ++index) text += static_cast<char>(number >> (8 * index));
    return text;
}

/// Every payload here has an even length, and so needs no padding.
std::string riff_chunk(std::string_view name, const std::string& payload) {
    if (payload.size() > UINT32_MAX - 10) throw InputError("the animation is larger than the 4 GiB that a WebP holds");
    return std::string(name) + riff_number(payload.size(), 4) + payload;
}

/// The chunks that hold the pixels of a still WebP.
std::string_view webp_bitstream(std::string_view still) {
    constexpr size_t file_header_bytes = 12;
    constexpr size_t vp8x_bytes = 18;
    still.remove_prefix(file_header_bytes);
    return still.substr(still.starts_with("VP8X") ? vp8x_bytes : 0);
}

} // namespace

Size webp_size(std::string_view bytes, std::string_view name) {
    Size size;
    if (!WebPGetInfo(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), &size.width, &size.height))
        refuse_image(name, "the WebP's header is damaged, or its file is cut short");
    return checked_image_size(size.width, size.height, name);
}

Image decode_webp(std::string_view bytes, std::string_view name) {
    const Size size = webp_size(bytes, name);
    WebPDecoderConfig config{};
    if (!WebPInitDecoderConfig(&config)) throw std::logic_error("libwebp does not match its header");
    // A few bytes can hold a flat picture of any size, so only decoding finds a false one. libwebp's own memory stays
    // untouched beyond the rows that it has decoded.
    config.output.colorspace = MODE_RGBA;
    const std::unique_ptr<WebPDecBuffer, decltype(&WebPFreeDecBuffer)> owner(&config.output, WebPFreeDecBuffer);
    const VP8StatusCode status = WebPDecode(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), &config);
    if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
    if (status == VP8_STATUS_UNSUPPORTED_FEATURE) refuse_image(name, "the WebP is animated");
    if (status != VP8_STATUS_OK)
        refuse_image(name, format_text("the WebP is damaged or cut short: its {} bytes do not hold {}x{} pixels",
                                       bytes.size(), size.width, size.height));
    return to_image({reinterpret_cast<const Rgba8*>(config.output.u.RGBA.rgba), size,
                     config.output.u.RGBA.stride / sizeof(Rgba8), PixelView::Alpha::straight});
}

void check_webp_size(Size size) {
    if (size.width > WEBP_MAX_DIMENSION || size.height > WEBP_MAX_DIMENSION)
        throw InputError(format_text("the picture is {}x{}, and a WebP has at most {} pixels a side", size.width,
                                     size.height, WEBP_MAX_DIMENSION));
}

std::string encode_webp(const PixelView& view, int quality) {
    const TimedPhase phase("encode WebP");
    check_webp_size(view.size);
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture)) throw InputError("libwebp is of another version");
    config.lossless = config.exact = picture.use_argb = quality == 100 ? 1 : 0;
    // When lossless, both of these are effort. The defaults take twice the time for files a few percent smaller.
    config.quality = config.lossless ? 25 : static_cast<float>(quality);
    config.method = 2;

    std::string bytes;
    picture.width = view.size.width;
    picture.height = view.size.height;
    picture.custom_ptr = &bytes;
    picture.writer = [](const uint8_t* data, size_t size, const WebPPicture* from) {
        static_cast<std::string*>(from->custom_ptr)->append(reinterpret_cast<const char*>(data), size);
        return 1;
    };
    const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> owner(&picture, WebPPictureFree);
    const Image image = to_image(view);
    if (WebPPictureImportRGBA(&picture, reinterpret_cast<const uint8_t*>(image.pixels.data()), 4 * picture.width) &&
        WebPEncode(&config, &picture))
        return bytes;
    if (picture.error_code <= VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY) throw std::bad_alloc();
    throw InputError("the picture has too much detail for a lossy WebP; lower --quality, or give 100");
}

std::string join_webp_frames(std::span<const std::string> frames, Size size, double frames_per_second) {
    if (frames_per_second > 1000) throw InputError("a WebP plays at most 1000 frames a second");
    const std::string extent = riff_number(size.width - 1, 3) + riff_number(size.height - 1, 3);
    constexpr uint64_t has_animation_and_alpha = 0x12;
    constexpr char replaces_canvas = 0x02;
    std::string payload = "WEBP" + riff_chunk("VP8X", riff_number(has_animation_and_alpha, 4) + extent) +
                          riff_chunk("ANIM", std::string(6, '\0'));
    // Durations are whole milliseconds. Rounding the starts instead keeps the error from adding up.
    const auto start_of = [&](size_t frame) {
        return static_cast<uint64_t>(std::llround(1000 * static_cast<double>(frame) / frames_per_second));
    };
    for (size_t index = 0; index < frames.size(); ++index) {
        std::string frame = std::string(6, '\0') + extent + riff_number(start_of(index + 1) - start_of(index), 3);
        payload += riff_chunk("ANMF", frame.append(1, replaces_canvas).append(webp_bitstream(frames[index])));
    }
    return riff_chunk("RIFF", payload);
}

} // namespace frameproof
