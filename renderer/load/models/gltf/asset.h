#pragma once

#include "renderer/core/document.h"
#include "renderer/load/models/common/budget.h"
#include "renderer/load/models/common/model_options.h"
#include "renderer/load/models/gltf/fields.h"

#include <mutex>

namespace frameproof::gltf {

/// Removes the extensions that the options ignore. Then refuses a version or a required extension that this build
/// cannot read, and warns of optional ones.
void check_version_and_extensions(Document& document, const ModelOptions& options);

/// An item of one of a glTF file's lists.
struct Item : Field {
    size_t index;
};

/// The item of `list` that `reference` gives the index of. `name` is the list's, for the message.
Item item_of(const std::optional<Field>& list, std::string_view name, const Field& reference);

/// A glTF file's JSON and buffers. A buffer is read when it is first needed. Safe on any thread.
class Asset {
public:
    /// `bytes` are JSON or GLB, and must outlive it.
    Asset(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options);

    [[nodiscard]] Field root() const { return document_.root(); }
    [[nodiscard]] const Path& path() const { return document_.path; }
    [[nodiscard]] const FileReader& files() const { return files_; }
    [[nodiscard]] const ModelOptions& options() const { return options_; }
    /// An item of a top-level list, such as "nodes".
    [[nodiscard]] Item item(std::string_view list, const Field& reference) const;

    /// The bytes of an item of "bufferViews", decompressed.
    std::string_view view_bytes(const Item& view);
    /// Where those lie in a GLB file, if they do.
    [[nodiscard]] std::optional<size_t> offset_in_file(std::string_view bytes) const;

    ModelBudget budget;

private:
    struct LazyBytes {
        std::mutex mutex;
        std::optional<std::string> bytes;
    };

    std::string_view buffer_bytes(const Item& buffer);
    /// What an object with "buffer", "byteOffset" and "byteLength" covers.
    std::string_view range_bytes(const Field& range);

    std::string_view bytes_;
    Document document_;
    std::optional<std::string_view> binary_chunk_;
    const FileReader& files_;
    const ModelOptions& options_;
    std::vector<LazyBytes> buffers_;
    std::vector<LazyBytes> decompressed_views_;
};

} // namespace frameproof::gltf
