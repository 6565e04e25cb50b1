#pragma once

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/scene/scene.h"

namespace frameproof {

/// The camera or animation that an option names, by name or else by index. Throws InputError.
template <class T>
const T& choose_named(const Scene& scene, const Table<T>& table, std::string_view kind, std::string_view wanted) {
    std::vector<std::string_view> names;
    for (const T& item : table) {
        if (item.name == wanted) return item;
        if (!item.name.empty()) names.push_back(item.name);
    }
    for (const T& item : table)
        if (std::to_string(table.id_of(item).index) == wanted) return item;
    const std::string hint = table.empty()   ? "; the file has none"
                             : names.empty() ? format_text("; the last index is {}", table.size() - 1)
                                             : suggest(wanted, names);
    throw InputError(to_utf8(scene.file), format_text("there is no {} '{}'{}", kind, wanted, hint));
}

} // namespace frameproof
