#include "renderer/load/models/gltf/asset.h"

#include "renderer/core/document.h"
#include "renderer/core/files.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/utf8.h"
#include "renderer/load/models/common/bytes.h"
#include "renderer/load/models/gltf/compression.h"
#include "renderer/load/models/gltf/uri.h"

#include <algorithm>

namespace frameproof::gltf {
namespace {

struct Chunks {
    std::string_view json;
    std::optional<std::string_view> binary;
};

/// The chunks of a GLB file. Any other file is taken to be JSON throughout.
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

bool is_null(const Json& json) {
    return std::holds_alternative<std::monostate>(json.value);
}

void remove_null_members(Json& json, std::vector<std::string>& places) {
    if (auto* items = std::get_if<Json::Array>(&json.value))
        for (Json& item : *items) remove_null_members(item, places);
    auto* members = std::get_if<Json::Object>(&json.value);
    if (!members) return;
    std::erase_if(*members, [&](const Json::Member& member) {
        const auto& [key, value] = member;
        const auto* items = std::get_if<Json::Array>(&value.value);
        if (key == "extras" || !(is_null(value) || (items && std::ranges::any_of(*items, is_null)))) return false;
        places.push_back(format_text("{}:{}: '{}'", value.place.line, value.place.column, key));
        return true;
    });
    for (auto& [key, member] : *members)
        if (key != "extras") remove_null_members(member, places);
}

/// glTF has no null, but exporters write one for a key that they mean to leave out, and for NaN. Removes each key that
/// is null or is a list with a null in it, and warns.
void remove_nulls(Document& document) {
    std::vector<std::string> places;
    remove_null_members(document.json, places);
    if (!places.empty())
        tolerate(format_text("{}:{}", to_utf8(document.path), places.front()),
                 places.size() > 1 ? format_text("it has a null, as do {} other keys", places.size() - 1)
                                   : "it has a null",
                 "ignores the key");
}

} // namespace

Item item_of(const std::optional<Field>& list, std::string_view name, const Field& reference) {
    const auto index = static_cast<size_t>(reference.integer(0, UINT32_MAX));
    if (list && !list->is<Json::Array>()) list->fail("expected a list");
    const Json::Array* items = list ? &std::get<Json::Array>(list->json().value) : nullptr;
    if (!items || index >= items->size())
        reference.fail(format_text("there is no {}[{}]; the file has {}", name, index, items ? items->size() : 0));
    return {Field(reference.document(), (*items)[index]), index};
}

Asset::Asset(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options)
    : bytes_(bytes), files_(files), options_(options) {
    const Chunks chunks = split_chunks(bytes, path);
    binary_chunk_ = chunks.binary;
    document_.path = path;
    document_.json = parse_json(decode_text(std::string(chunks.json), to_utf8(path)), to_utf8(path));
    document_.nulls_are_faults = !options.lenient;
    if (options.lenient) remove_nulls(document_);
    check_version_and_extensions(document_, options); // first, since glTF 1.0 has objects in place of lists
    buffers_ = std::vector<LazyBytes>(items_of(root(), "buffers").size());
    decompressed_views_ = std::vector<LazyBytes>(items_of(root(), "bufferViews").size());
}

Item Asset::item(std::string_view list, const Field& reference) const {
    return item_of(root().find(list), list, reference);
}

std::string_view Asset::buffer_bytes(const Item& buffer) {
    const size_t length = count_of(buffer, "byteLength");
    std::string_view bytes;
    if (buffer.index == 0 && binary_chunk_ && !buffer.find("uri")) {
        bytes = *binary_chunk_;
    } else {
        LazyBytes& lazy = buffers_[buffer.index];
        const std::scoped_lock lock(lazy.mutex);
        if (!lazy.bytes) {
            lazy.bytes = read_uri(buffer.at("uri"), files_).bytes;
            budget.bytes.spend(lazy.bytes->size(), buffer);
        }
        bytes = *lazy.bytes;
    }
    if (bytes.size() < length)
        buffer.fail(format_text("the data is cut short: byteLength is {}, but it has {} bytes", length, bytes.size()));
    return bytes.substr(0, length);
}

std::string_view Asset::range_bytes(const Field& range) {
    const std::string_view buffer = buffer_bytes(item("buffers", range.at("buffer")));
    const size_t offset = offset_of(range, "byteOffset");
    const size_t length = count_of(range, "byteLength");
    if (offset + length > buffer.size())
        range.fail(format_text("it ends at byte {}, but its buffer has {} bytes", offset + length, buffer.size()));
    return buffer.substr(offset, length);
}

std::optional<size_t> Asset::offset_in_file(std::string_view bytes) const {
    const size_t offset = reinterpret_cast<uintptr_t>(bytes.data()) - reinterpret_cast<uintptr_t>(bytes_.data());
    return offset < bytes_.size() ? std::optional(offset) : std::nullopt;
}

std::string_view Asset::view_bytes(const Item& view) {
    auto compressed = extension(view, "KHR_meshopt_compression");
    if (!compressed) compressed = extension(view, "EXT_meshopt_compression");
    if (!compressed) return range_bytes(view);
    LazyBytes& lazy = decompressed_views_[view.index];
    const std::scoped_lock lock(lazy.mutex);
    if (!lazy.bytes) lazy.bytes = decode_meshopt(*compressed, range_bytes(*compressed), budget);
    return *lazy.bytes;
}

} // namespace frameproof::gltf
