#include "renderer/image/texture_data.h"

#include "renderer/image/decode.h"
#include "renderer/image/exr.h"
#include "renderer/image/mips.h"

namespace frameproof {
namespace {

TextureData float_texture(Size size, std::vector<float> rgba) {
    TextureData texture{.format = PixelFormat::rgba32f, .size = size, .mips = mip_count(size)};
    for (int mip = 0; mip < texture.mips; ++mip) {
        if (mip > 0) rgba = next_mip(rgba, mip_size(size, mip - 1));
        texture.bytes.append(reinterpret_cast<const char*>(rgba.data()), rgba.size() * sizeof(float));
    }
    return texture;
}

} // namespace

bool is_float_image(std::string_view bytes) {
    return bytes.starts_with(exr_signature) || bytes.starts_with("#?");
}

TextureData decode_float_texture(std::string_view bytes, std::string_view name) {
    if (bytes.starts_with(exr_signature)) {
        const Pixels pixels = decode_exr(bytes, name);
        return float_texture(pixels.size, to_floats(pixels));
    }
    const HdrImage image = decode_hdr(bytes, name);
    std::vector<float> rgba(4 * image.size.area(), 1);
    for (size_t index = 0; index < image.rgb.size(); ++index) rgba[index + index / 3] = image.rgb[index];
    return float_texture(image.size, std::move(rgba));
}

} // namespace frameproof
