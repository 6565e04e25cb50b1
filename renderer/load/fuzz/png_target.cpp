#include "renderer/load/fuzz/png_target.h"

#include "renderer/image/number_array.h"
#include "renderer/image/png_chunks.h"

namespace frameproof {
namespace {

/// A zlib stream of one block with no compression.
std::string stored_stream(std::string_view bytes) {
    uint32_t low = 1;
    uint32_t high = 0;
    for (const char byte : bytes) {
        low = (low + static_cast<uint8_t>(byte)) % 65521;
        high = (high + low) % 65521;
    }
    const auto byte = [](size_t number) { return static_cast<char>(number); };
    const size_t size = bytes.size();
    return std::string{'\x78', 1, 1, byte(size), byte(size >> 8), byte(~size), byte(~size >> 8)}.append(bytes).append(
        {byte(high >> 8), byte(high), byte(low >> 8), byte(low)});
}

std::string png_from_parts(std::string_view bytes) {
    const auto take = [&](size_t size) {
        const std::string_view part = bytes.substr(0, size);
        bytes.remove_prefix(part.size());
        return part;
    };
    std::vector<PngChunk> chunks{{"IHDR", take(13)}};
    for (const char* type : {"PLTE", "tRNS"})
        if (const uint32_t size = read_big_endian(take(1))) chunks.push_back({type, take(size)});
    const std::string stream = stored_stream(take(UINT16_MAX));
    chunks.insert(chunks.end(), {{"IDAT", stream}, {"IEND", ""}});
    return write_png_chunks(chunks);
}

} // namespace

void fuzz_png(std::string_view bytes, std::string_view name) {
    decode_numbers(bytes.starts_with(png_signature) ? std::string(bytes) : png_from_parts(bytes), name);
}

} // namespace frameproof
