#pragma once

#include "renderer/core/document.h"

#include <deque>

namespace frameproof {

inline constexpr int scene_format_version = 1;

/// Whether a render option can be one of a scene file's settings.
bool is_scene_setting(std::string_view option);

/// A scene file and all that it imports, each once, as property trees. A file comes after those that it imports.
std::deque<Document> read_scene_sources(const Path& path, const FileReader& files);

/// Applies ID.PROPERTY=VALUE to the component that has that id. Throws InputError with the cause alone.
void apply_override(std::deque<Document>& sources, std::string_view assignment);

} // namespace frameproof
