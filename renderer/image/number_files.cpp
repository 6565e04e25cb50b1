#include "renderer/image/number_array.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/values.h"
#include "renderer/core/write_file.h"
#include "renderer/image/exr.h"
#include "renderer/image/npy.h"
#include "renderer/image/png.h"
#include "renderer/image/png_decode.h"
#include "renderer/image/png_encode.h"
#include "renderer/image/preview.h"

namespace frameproof {
namespace {

std::string encode_numbers_as_png(const NumberArray& array, int bit_depth) {
    if (array.is_buffer) throw InputError("a PNG holds pictures, and this is a buffer; use .npy or .bin");
    const NumberType type = array.channels.at(0).type;
    const bool is_16_bit = bit_depth == 16 || type == NumberType::unorm16 || type == NumberType::uint16;
    const NumberType stored = is_16_bit ? NumberType::unorm16 : NumberType::unorm8;
    if (!array.is_rgba() || type != stored) return encode_numbers_as_png(to_unorm(array, stored), bit_depth);
    return is_16_bit ? encode_png16(array) : encode_png(rgba8_view(array));
}

} // namespace

NumberArray decode_numbers(std::string_view bytes, std::string_view name) {
    if (bytes.starts_with(exr_signature)) return decode_exr_channels(bytes, name);
    if (bytes.starts_with(npy_signature)) return decode_npy(bytes, name);
    if (const std::string extension = lower_extension(utf8_path(name));
        extension != ".png" && !bytes.starts_with("\x89PNG"))
        throw InputError(name, "not a PNG, EXR or .npy file");
    return png_bit_depth(bytes, name) == 16 ? to_numbers(decode_png16(bytes, name))
                                            : to_numbers(decode_png(bytes, name));
}

NumberArray read_numbers(const Path& path) {
    return decode_numbers(read_file(path), to_utf8(path));
}

std::string encode_numbers(const NumberArray& array, std::string_view extension, int bit_depth) {
    if (extension == ".bin") return array.bytes;
    if (extension == ".npy") return encode_npy(array);
    if (extension == ".exr") return encode_exr(array);
    if (extension == ".png") return encode_numbers_as_png(array, bit_depth);
    throw InputError("the name must end in .bin, .npy, .exr or .png");
}

void write_numbers(const Path& path, const NumberArray& array) {
    write_file(path, blame(to_utf8(path), [&] { return encode_numbers(array, lower_extension(path)); }));
}

} // namespace frameproof
