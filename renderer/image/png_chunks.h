#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

struct PngChunk {
    /// Whether a reader that does not know it must refuse the file.
    [[nodiscard]] bool is_critical() const { return (type[0] & 0x20) == 0; }

    std::string_view type;
    std::string_view data;
};

/// The chunks from IHDR to IEND. Throws InputError for a file that is no PNG, is cut short or fails a checksum.
std::vector<PngChunk> read_png_chunks(std::string_view bytes, std::string_view name);
/// The bytes of a PNG file with these chunks.
std::string write_png_chunks(std::span<const PngChunk> chunks);

/// The UTF-8 text that an uncompressed iTXt chunk holds under `keyword`.
std::optional<std::string> find_png_text(std::string_view bytes, std::string_view name, std::string_view keyword);
/// The same PNG with that text in it, in place of any that had the keyword. The pixels are not encoded again.
std::string with_png_text(std::string_view bytes, std::string_view name, std::string_view keyword,
                          std::string_view text);

/// The number in the first four bytes.
uint32_t read_big_endian(std::string_view bytes);

} // namespace frameproof
