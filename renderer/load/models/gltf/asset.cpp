#include "renderer/load/models/gltf/asset.h"

#include "renderer/core/format.h"
#include "renderer/load/models/gltf/compression.h"
#include "renderer/load/models/gltf/extensions.h"
#include "renderer/load/models/gltf/nulls.h"
#include "renderer/load/models/gltf/uri.h"

namespace frameproof::gltf {

Item item_of(const std::optional<Field>& list, std::string_view name, const Field& reference) {
    const auto index = static_cast<size_t>(reference.integer(0, UINT32_MAX));
    if (list && !list->is<Json::Array>()) list->fail("expected a list");
    const Json::Array* items = list ? &std::get<Json::Array>(list->json().value) : nullptr;
    if (!items || index >= items->size())
        reference.fail(format_text("there is no {}[{}]; the file has {}", name, index, items ? items->size() : 0));
    return {Field(reference.document(), (*items)[index]), index};
}

Asset::Asset(const Chunks& chunks, const Path& path, const FileReader& files, const ModelOptions& options)
    : document_{path, parse_json(chunks.json, to_utf8(path))}, binary_chunk_(chunks.binary), files_(files),
      options_(options) {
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
            lazy.bytes = read_uri(buffer.at("uri"), files_);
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
