#pragma once

#include <string_view>

namespace frameproof {

/// Decodes a PNG. Checksums would stop nearly
/// every mutation, so bytes without PNG's signature are made into one: IHDR's 13 bytes, PLTE and tRNS with one byte
/// of length before each, and then the filtered rows.
void fuzz_png(std::string_view bytes, std::string_view name);

} // namespace frameproof
