#pragma once

#include "renderer/core/files.h"

#include <set>
#include <span>
#include <vector>

namespace frameproof {

/// `*` stands for any text, and `?` for one character.
bool matches_glob(std::string_view text, std::string_view glob);
bool is_glob(std::string_view text);

struct GlobMatch {
    Path path;
    std::string label; // the path from the first wildcard's folder on, without its extension if that leaves it unique
};

/// The files that match, in any letter case, sorted. `**` stands for any number of folders. Wildcards pass over names
/// that start with a dot. Only `pattern` is a glob, and it is relative to `folder`. Warns of each folder
/// that the system will not list, and throws InputError for one that lies outside the roots. With `extensions`, which
/// are in lower case, it finds only files that have one of them.
std::vector<GlobMatch> find_files(const Path& folder, std::string_view pattern, const FileReader& files = {},
                                  std::span<const std::string_view> extensions = {});
/// The folders in which a new file or folder could change what that finds.
std::set<Path> searched_folders(const Path& folder, std::string_view pattern);
/// The folder in which a pattern's first wildcard applies.
Path glob_folder(std::string_view pattern);

} // namespace frameproof
