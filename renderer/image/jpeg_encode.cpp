#include "renderer/image/jpeg_encode.h"

#include "renderer/core/error.h"
#include "renderer/core/timings.h"

#include <stb_image_write.h>

#include <algorithm>

namespace frameproof {

std::string encode_jpeg(const PixelView& view, int quality) {
    const TimedPhase phase("encode JPEG");
    const Image image = to_image(view);
    if (std::ranges::any_of(image.pixels, [](Rgba8 pixel) { return pixel.a != 255; }))
        throw InputError("the picture has transparent pixels, and a JPEG cannot hold them; write a .png or a .webp");
    std::string bytes;
    const auto append = [](void* to, void* data, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), static_cast<size_t>(size));
    };
    stbi_write_jpg_to_func(append, &bytes, image.size.width, image.size.height, 4, image.pixels.data(), quality);
    return bytes;
}

} // namespace frameproof
