#include "golden/compare/operand.h"

#include "renderer/core/values.h"
#include "renderer/image/convert.h"
#include "renderer/image/decode.h"
#include "renderer/image/png.h"
#include "renderer/image/png_chunks.h"

namespace frameproof {

Operand Operand::decode(std::string_view bytes, std::string_view name, std::string_view layer) {
    constexpr std::string_view animation_chunk{"\0\0\0\010acTL", 8};
    if (bytes.starts_with(png_signature) &&
        bytes.substr(0, bytes.find("IDAT")).find(animation_chunk) != std::string_view::npos)
        throw InputError(name, "the PNG is animated, and only its first frame could be compared");
    if (bytes.starts_with(png_signature) && !is_16_bit_png(bytes)) return decode_png(bytes, name);
    Pixels array = decode_numbers(bytes, name);
    if (layer.empty()) return array;
    return blame(name, [&] { return select_layer(std::move(array), layer); });
}

std::optional<PixelView> Operand::view() const {
    if (const auto* image = std::get_if<Image>(&held_)) return *image;
    if (const auto* pixels = std::get_if<PixelView>(&held_)) return *pixels;
    const auto& array = std::get<Pixels>(held_);
    if (array.is_rgba() && array.channels.front().type == NumberType::unorm8) return rgba8_view(array);
    return std::nullopt;
}

const Pixels& Operand::numbers() const {
    if (const auto* array = std::get_if<Pixels>(&held_)) return *array;
    if (!converted_) converted_ = to_numbers(view().value());
    return *converted_;
}

Size Operand::size() const {
    const auto pixels = view();
    return pixels ? pixels->size : numbers().size;
}

Comparison compare_operands(const Operand& reference, const Operand& test, const CompareOptions& options) {
    const auto expected = reference.view();
    const auto found = test.view();
    return expected && found ? compare_images(*expected, *found, options)
                             : compare_numbers(reference.numbers(), test.numbers(), options);
}

} // namespace frameproof
