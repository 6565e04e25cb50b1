#include "renderer/image/decode.h"

#include "renderer/core/error.h"
#include "renderer/core/files.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/image/png.h"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_FAILURE_USERMSG
#define STBI_NO_STDIO
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_ONLY_HDR
#include <stb_image.h>

#include <cstring>
#include <memory>

namespace frameproof {
namespace {

const stbi_uc* unsigned_bytes(std::string_view bytes) {
    return reinterpret_cast<const stbi_uc*>(bytes.data());
}

[[noreturn]] void refuse_image(std::string_view name) {
    throw InputError(format_text("{}: cannot decode the image: {}", name, stbi_failure_reason()));
}

} // namespace

Size image_size(std::string_view bytes, std::string_view name) {
    Size size;
    if (!stbi_info_from_memory(unsigned_bytes(bytes), static_cast<int>(bytes.size()), &size.width, &size.height,
                               nullptr))
        refuse_image(name);
    if (size.width > limits::image_side || size.height > limits::image_side || size.area() > limits::image_pixels)
        throw InputError(format_text("{}: the image is {}x{}; the limit is {} a side and {} pixels", name, size.width,
                                     size.height, limits::image_side, limits::image_pixels));
    return size;
}

Image decode_image(std::string_view bytes, std::string_view name) {
    Size size = image_size(bytes, name);
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_memory(unsigned_bytes(bytes), static_cast<int>(bytes.size()), &size.width, &size.height, nullptr,
                              4),
        stbi_image_free);
    if (!pixels) refuse_image(name);
    Image image(size);
    std::memcpy(static_cast<void*>(image.pixels.data()), pixels.get(), size.area() * sizeof(Rgba8));
    return image;
}

HdrImage decode_hdr(std::string_view bytes, std::string_view name) {
    if (!stbi_is_hdr_from_memory(unsigned_bytes(bytes), static_cast<int>(bytes.size())))
        throw InputError(format_text("{}: not a Radiance .hdr image", name));
    Size size = image_size(bytes, name);
    const std::unique_ptr<float, decltype(&stbi_image_free)> rgb(
        stbi_loadf_from_memory(unsigned_bytes(bytes), static_cast<int>(bytes.size()), &size.width, &size.height,
                               nullptr, 3),
        stbi_image_free);
    if (!rgb) refuse_image(name);
    return {size, {rgb.get(), rgb.get() + 3 * size.area()}};
}

Image decode_png(std::string_view bytes, std::string_view name) {
    if (!bytes.starts_with("\x89PNG")) throw InputError(format_text("{}: not a PNG file", name));
    return decode_image(bytes, name);
}

Image read_png(const Path& path) {
    return decode_png(read_file(path), to_utf8(path));
}

} // namespace frameproof
