#include "renderer/load/models/gltf/glb.h"

#include "renderer/core/format.h"
#include "renderer/load/models/common/bytes.h"

namespace frameproof::gltf {

Chunks split_chunks(std::string_view bytes, const Path& path) {
    constexpr size_t header_size = 12;
    constexpr size_t chunk_header_size = 8;
    const auto at = [&](size_t offset) { return BytePlace{path, offset}; };
    const auto word = [&](size_t offset) { return load_unaligned<uint32_t>(bytes.data() + offset); };

    if (!bytes.starts_with("glTF")) {
        if (lower_extension(path) == ".glb" && !bytes.starts_with('{'))
            at(0).fail("not a GLB file: it does not begin with 'glTF'");
        return {bytes, std::nullopt};
    }
    if (bytes.size() < header_size) at(bytes.size()).fail("the file is cut short within its header");
    if (word(4) != 2) at(4).fail(format_text("GLB version {} is not supported; only version 2 is", word(4)));
    if (word(8) > bytes.size())
        at(bytes.size()).fail(format_text("the file is cut short: its header promises {} bytes", word(8)));
    bytes = bytes.substr(0, word(8));

    Chunks chunks;
    for (size_t offset = header_size; offset + chunk_header_size <= bytes.size();) {
        const std::string_view type = bytes.substr(offset + 4, 4);
        const std::string_view content = bytes.substr(offset + chunk_header_size, word(offset));
        if (content.size() < word(offset))
            at(offset).fail(format_text("a chunk of {} bytes runs past the end of the file", word(offset)));
        // Some exporters pad the JSON with zeros, where the specification asks for spaces.
        if (offset == header_size && type == "JSON") chunks.json = content.substr(0, content.find('\0'));
        if (type == std::string_view("BIN\0", 4) && !chunks.binary) chunks.binary = content;
        offset += chunk_header_size + content.size();
    }
    if (chunks.json.empty()) at(header_size).fail("the first chunk is not JSON");
    return chunks;
}

} // namespace frameproof::gltf
