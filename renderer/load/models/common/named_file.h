#pragma once

#include "renderer/core/files.h"

#include <map>

namespace frameproof {

struct NamedFile {
    Path path;
    std::string bytes;
};

/// Finds the textures whose paths are stale, by their names, anywhere below a model's folder.
class TextureSearch {
public:
    explicit TextureSearch(const Path& model) : folder_(model.parent_path()) {}

    /// The one file with the name of `stale`, in any letter case. Throws InputError when there are two.
    std::optional<Path> find(const Path& stale, const FileReader& files);

private:
    Path folder_;
    std::optional<std::multimap<std::string, Path>> listing_; // made for the first stale path
    bool is_listed_whole_ = false;
};

/// Reads a file that `referrer` names. Letter case does not count where no name matches exactly, as on Windows. A file
/// that is not there is looked for beside `referrer` if its path is absolute, and so its author's own, or if
/// `look_beside` is set; and then by `search`. Throws InputError.
NamedFile read_named_file(std::string_view name, const Path& referrer, const FileReader& files,
                          bool look_beside = false, TextureSearch* search = nullptr);

} // namespace frameproof
