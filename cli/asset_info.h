#pragma once

#include "renderer/core/json.h"
#include "renderer/scene/options.h"

namespace frameproof::cli {

/// What `info` says of one file.
struct FileInfo {
    std::string kind;
    Json::Object json; // the members after "file" and "kind"
    std::string text;  // what follows "FILE: ", ending in a newline
};

/// The statistics of a model or a scene file, and the names that render options take. Throws InputError.
FileInfo scene_info(const std::filesystem::path& file, const Options& options);

/// By its extension.
bool is_image_file(const std::filesystem::path& file);
/// Decodes it whole, so that a damaged file is found out. Throws InputError.
FileInfo image_info(const std::filesystem::path& file, const Settings& settings);

} // namespace frameproof::cli
