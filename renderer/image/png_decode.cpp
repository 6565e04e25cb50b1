#include "renderer/core/files.h"
#include "renderer/core/format.h"
#include "renderer/core/timings.h"
#include "renderer/image/decode.h"
#include "renderer/image/png.h"
#include "renderer/image/png_chunks.h"

#include <cstring>

namespace frameproof {
namespace {

/// A PNG whose checksums and size have been checked, without what stb_image would refuse although other readers
/// forgive it. stb_image does not check a palette's indices, so it gets them as levels of grey.
struct CheckedPng {
    CheckedPng(std::string_view bytes, std::string_view name) : chunks(read_png_chunks(bytes, name)) {
        header = chunks.front().data;
        size = checked_image_size(read_big_endian(header), read_big_endian(header.substr(4)), name);
        is_indexed = header[color_type] == 3 && header[depth] <= 8;
        if (is_indexed) header[color_type] = 0;
        for (const PngChunk& chunk : std::span(chunks).subspan(1)) {
            if (chunk.type == "PLTE")
                palette = chunk.data;
            else if (chunk.type == "tRNS")
                transparency = chunk.data;
            else if (chunk.type == "IDAT")
                pieces.push_back(chunk.data);
            else if (chunk.is_critical() && chunk.type != "IEND")
                refuse_image(name, format_text("it has the unknown or misplaced critical chunk {:?}", chunk.type));
        }
        if (!is_indexed && transparency.size() == 2 && header[depth] > 0 && header[depth] < 8)
            transparency[1] &= static_cast<char>((1 << header[depth]) - 1);
        if (is_indexed && (palette.empty() || palette.size() % 3 != 0))
            refuse_image(name, "it has no palette, or its PLTE chunk has a wrong length");
    }

    [[nodiscard]] std::string for_stb() const {
        std::vector<PngChunk> kept{{"IHDR", header}};
        if (const bool has_alpha = (header[color_type] & 4) != 0; !is_indexed && !has_alpha && !transparency.empty())
            kept.push_back({"tRNS", transparency});
        for (const PngChunk& chunk : chunks)
            if (chunk.type == "IDAT" || chunk.type == "IEND") kept.push_back(chunk);
        return write_png_chunks(kept);
    }

    /// The data of the IDAT chunks in one piece. They may lie in `buffer` already, and are then moved to its front.
    [[nodiscard]] std::string_view joined_data(DecodeBuffers::Buffer& buffer) const {
        size_t length = 0;
        for (const std::string_view piece : pieces) length += piece.size();
        char* const start = buffer.with_room_for(length + 1);
        char* end = start;
        for (const std::string_view piece : pieces)
            end = static_cast<char*>(std::memmove(end, piece.data(), piece.size())) + piece.size();
        return {start, length};
    }

    void decode(std::string_view name, const RowSink& sink, DecodeBuffers& buffers) const {
        std::vector<Rgba8> colors;
        const RowSink through_palette = [&](std::span<const Rgba8> indices) {
            colors.assign(indices.begin(), indices.end());
            apply_palette(colors, name);
            return sink(colors);
        };
        const RowSink& first_sink = is_indexed ? through_palette : sink;
        const auto type = static_cast<uint8_t>(header[color_type]);
        const bool is_plain = (header[depth] == 8 || header[depth] == 16) && type % 2 == 0 && type <= 6 &&
                              header.ends_with(std::string_view("\0\0\0", 3)) && (is_indexed || transparency.empty());
        if (!is_plain) return decode_rows_with_stb(for_stb(), name, first_sink);
        const int channels = ((type & 2) != 0 ? 3 : 1) + ((type & 4) != 0 ? 1 : 0);
        decode_bands_with_stb(joined_data(buffers.file), size, header[depth], channels, name, first_sink,
                              buffers.inflated);
    }

    void apply_palette(std::span<Rgba8> pixels, std::string_view name) const {
        const int shift = 8 - header[depth]; // a level of grey repeats the index's bits
        for (Rgba8& pixel : pixels) {
            const size_t index = pixel.r >> shift;
            if (3 * index >= palette.size())
                refuse_image(name, format_text("the index {} is past its palette of {}", index, palette.size() / 3));
            const auto level = [&](size_t channel) { return static_cast<uint8_t>(palette[3 * index + channel]); };
            pixel = {level(0), level(1), level(2),
                     static_cast<uint8_t>(index < transparency.size() ? transparency[index] : 255)};
        }
    }

    static constexpr size_t depth = 8; // places in the header
    static constexpr size_t color_type = 9;

    std::vector<PngChunk> chunks;
    std::vector<std::string_view> pieces; // of the compressed pixels
    std::string header;
    Size size;
    bool is_indexed;
    std::string palette;
    std::string transparency; // the palette's alphas, or the one colour that is transparent
};

} // namespace

Size png_size(std::string_view bytes, std::string_view name) {
    return CheckedPng(bytes, name).size;
}

bool is_16_bit_png(std::string_view bytes) {
    return bytes.starts_with(png_signature) && bytes.size() > 24 && bytes[24] == 16;
}

Image decode_png(std::string_view bytes, std::string_view name) {
    const TimedPhase phase("decode PNG");
    const CheckedPng png(bytes, name);
    DecodeBuffers buffers;
    return collect_rows(png.size, [&](const RowSink& sink) { png.decode(name, sink, buffers); });
}

void decode_png_rows(std::string_view bytes, std::string_view name, const RowSink& sink, DecodeBuffers& buffers) {
    CheckedPng(bytes, name).decode(name, sink, buffers);
}

Pixels decode_png_numbers(std::string_view bytes, std::string_view name) {
    if (!is_16_bit_png(bytes)) return to_numbers(decode_png(bytes, name));
    const TimedPhase phase("decode PNG");
    return decode_16_bits_with_stb(CheckedPng(bytes, name).for_stb(), name);
}

Image read_png(const Path& path) {
    return decode_png(read_file(path), to_utf8(path));
}

} // namespace frameproof
