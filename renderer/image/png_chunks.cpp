#include "renderer/image/png_chunks.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"

#include <libdeflate.h>

namespace frameproof {
namespace {

uint32_t chunk_checksum(std::string_view bytes) {
    return libdeflate_crc32(0, bytes.data(), bytes.size());
}

void append_big_endian(std::string& bytes, uint32_t number) {
    for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
}

void append_chunk(std::string& png, const PngChunk& chunk) {
    append_big_endian(png, static_cast<uint32_t>(chunk.data.size()));
    const size_t start = png.size();
    png.append(chunk.type).append(chunk.data);
    append_big_endian(png, chunk_checksum(std::string_view(png).substr(start)));
}

/// How an iTXt chunk starts that is not compressed and names no language.
std::string text_chunk_prefix(std::string_view keyword) {
    return std::string(keyword).append(5, '\0');
}

} // namespace

uint32_t read_big_endian(std::string_view bytes) {
    uint32_t number = 0;
    for (const char byte : bytes.substr(0, 4)) number = number << 8 | static_cast<uint8_t>(byte);
    return number;
}

std::vector<PngChunk> read_png_chunks(std::string_view bytes, std::string_view name) {
    const auto refuse = [&](std::string_view cause) { throw InputError(name, cause); };
    if (bytes.starts_with("\x89PNG\n") || bytes.starts_with("\x89PNG\r\n\x1A\r") || bytes.starts_with("\x89PNG\r\r"))
        refuse("the PNG's line ends were converted as if it were text; mark *.png as binary in .gitattributes");
    if (!bytes.starts_with(png_signature)) refuse("not a PNG file");

    constexpr size_t framing = 12; // length, type and checksum
    std::vector<PngChunk> chunks;
    for (size_t at = png_signature.size(); chunks.empty() || chunks.back().type != "IEND";) {
        const std::string_view rest = bytes.substr(at);
        const size_t length = read_big_endian(rest);
        if (rest.size() < framing || length > rest.size() - framing)
            refuse(format_text("the PNG is cut short at byte {}", bytes.size()));
        const PngChunk chunk{rest.substr(4, 4), rest.substr(8, length)};
        // As in libpng, damage to a chunk that the picture does not need only loses that chunk.
        const bool is_needed = chunk.is_critical() || chunk.type == "tRNS";
        if (chunk_checksum(rest.substr(4, length + 4)) == read_big_endian(rest.substr(8 + length)))
            chunks.push_back(chunk);
        else if (is_needed)
            refuse(format_text("the PNG is damaged: the chunk at byte {} fails its checksum", at));
        at += framing + length;
    }
    if (chunks.front().type != "IHDR" || chunks.front().data.size() != 13) refuse("the PNG has no header");
    return chunks;
}

std::string write_png_chunks(std::span<const PngChunk> chunks) {
    std::string png(png_signature);
    for (const PngChunk& chunk : chunks) append_chunk(png, chunk);
    return png;
}

std::optional<std::string> find_png_text(std::string_view bytes, std::string_view name, std::string_view keyword) {
    const std::string prefix = text_chunk_prefix(keyword);
    for (const PngChunk& chunk : read_png_chunks(bytes, name))
        if (chunk.type == "iTXt" && chunk.data.starts_with(prefix))
            return std::string(chunk.data.substr(prefix.size()));
    return std::nullopt;
}

std::string with_png_text(std::string_view bytes, std::string_view name, std::string_view keyword,
                          std::string_view text) {
    const std::string prefix = text_chunk_prefix(keyword);
    std::string png(png_signature);
    for (const PngChunk& chunk : read_png_chunks(bytes, name)) {
        if (chunk.type != "iTXt" || !chunk.data.starts_with(prefix)) append_chunk(png, chunk);
        if (chunk.type == "IHDR") append_chunk(png, {"iTXt", prefix + std::string(text)});
    }
    return png;
}

} // namespace frameproof
