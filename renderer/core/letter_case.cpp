#include "renderer/core/letter_case.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <system_error>

namespace frameproof {
namespace {

Path with_case_swapped(const Path& name) {
    Path::string_type text = name.native();
    for (auto& letter : text)
        if ((letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z')) letter ^= 'a' ^ 'A';
    return text;
}

std::optional<Path> find_entry(const Path& folder, const Path& name) {
    std::error_code unreadable; // reading the file reports it
    Path asked = folder / name;
    const bool is_there = exists(asked, unreadable);
    // Where the file system heeds case, there is no need to list the folder.
    if (is_there && !exists(folder / with_case_swapped(name), unreadable)) return asked;

    const std::string wanted = to_lower(to_utf8(name));
    std::vector<Path> matches;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
        const Path spelled = entry.path().filename();
        if (spelled == name) return asked;
        if (to_lower(to_utf8(spelled)) == wanted) matches.push_back(folder / spelled);
    }
    if (matches.size() > 1)
        throw InputError(to_utf8(asked),
                         format_text("no such file, and both {} and {} differ from it only in letter case",
                                     to_utf8(matches[0]), to_utf8(matches[1])));
    if (!matches.empty()) return matches[0];
    return is_there ? std::optional(asked) : std::nullopt; // such as "..", or a short name on Windows
}

} // namespace

std::optional<Path> find_in_any_case(const Path& path) {
    std::optional<Path> found = path.root_path();
    for (const Path& name : path.relative_path()) {
        found = find_entry(*found, name);
        if (!found) break;
    }
    return found;
}

} // namespace frameproof
