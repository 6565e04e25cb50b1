#pragma once

#include "renderer/core/document.h"
#include "renderer/load/container/wiring/values.h"

#include <deque>

namespace frameproof {

struct PropertySlot {
    Json* value;
    Syntax syntax;
};

/// A property of a component's definition, added if it is not there. A dotted `path` reaches into records, maps and
/// inline components. Throws InputError with the cause alone.
PropertySlot find_property(Json& definition, std::string_view path);

/// The value that text stands for in XML and in --set. Numbers and lists may do without brackets, and text without
/// quotes; what starts with a bracket is JSON. Throws InputError with the cause alone.
Json value_from_text(const Syntax& syntax, std::string_view text);

inline constexpr int scene_format_version = 1;

/// Whether a render option can be one of a scene file's settings.
bool is_scene_setting(std::string_view option);

/// A scene file and all that it imports, each once, as property trees. A file comes after those that it imports.
/// `text`, unless it is empty, stands for the file, and needs no version.
std::deque<Document> read_scene_sources(const Path& path, const FileReader& files, const std::string& text = "");

/// Applies ID.PROPERTY=VALUE to the component that has that id. Throws InputError with the cause alone.
void apply_override(std::deque<Document>& sources, std::string_view assignment);

} // namespace frameproof
