#include "renderer/core/glob.h"

#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <map>
#include <set>

namespace frameproof {
namespace {

struct FoundPaths {
    const FileReader& reader;
    std::set<Path> linked_folders; // each is entered once, so that links cannot multiply the search
    std::set<std::string> files;
    std::set<std::string> unreadable_folders;
    std::set<Path> searched_folders;
};

/// A link to a folder above it would only lead round again.
bool is_new_link(const Path& link, const Path& from, FoundPaths& found) {
    const Path target = real_path(link);
    return !to_utf8(real_path(from) / "").starts_with(to_utf8(target / "")) &&
           found.linked_folders.insert(target).second;
}

void collect_matches(const Path& at, std::span<const std::string_view> parts, FoundPaths& found) {
    std::error_code unreadable;
    if (parts.empty()) {
        // A link to nothing is a file that has gone, and reading it says so.
        if (is_regular_file(at, unreadable) || (is_symlink(at, unreadable) && !exists(at, unreadable)))
            found.files.insert(to_utf8(at));
        return;
    }
    if (is_directory(at / ".", unreadable)) found.searched_folders.insert(at);
    if (!is_glob(parts.front())) return collect_matches(at / utf8_path(parts.front()), parts.subspan(1), found);
    throw_if_interrupted();
    const bool any_depth = parts.front() == "**" && parts.size() > 1;
    if (any_depth) collect_matches(at, parts.subspan(1), found);
    if (!found.searched_folders.contains(at)) return;
    found.reader.require_within_roots(at);
    const std::string glob = to_lower(parts.front());
    const std::filesystem::directory_iterator entries(at.empty() ? "." : at, unreadable);
    if (unreadable == std::errc::permission_denied) found.unreadable_folders.insert(to_utf8(at));
    for (const auto& entry : entries) {
        const Path name = entry.path().filename();
        if (to_utf8(name).starts_with('.') || !matches_glob(to_lower(to_utf8(name)), glob)) continue;
        if (!any_depth)
            collect_matches(at / name, parts.subspan(1), found);
        else if (entry.is_directory(unreadable) &&
                 (!entry.is_symlink(unreadable) || is_new_link(entry.path(), at, found)))
            collect_matches(at / name, parts, found);
    }
}

FoundPaths search(const Path& folder, std::string_view pattern, const FileReader& files) {
    const std::string glob = replace_all(pattern, "\\", "/");
    const size_t fixed = glob.rfind('/', glob.find_first_of("*?")) + 1;
    FoundPaths found{files};
    collect_matches(folder / glob_folder(glob), split(std::string_view(glob).substr(fixed), '/'), found);
    return found;
}

} // namespace

bool matches_glob(std::string_view text, std::string_view glob) {
    size_t at = 0;
    size_t next = 0;
    std::optional<std::pair<size_t, size_t>> retry; // the last star, taking one byte more
    while (at < text.size()) {
        if (next < glob.size() && glob[next] == '*') {
            retry = {at + 1, next++};
        } else if (next < glob.size() && (glob[next] == '?' || glob[next] == text[at])) {
            ++at;
            if (glob[next++] == '?')
                while (at < text.size() && (text[at] & 0xC0) == 0x80) ++at;
        } else if (retry) {
            std::tie(at, next) = *retry;
        } else {
            return false;
        }
    }
    return glob.find_first_not_of('*', next) == std::string_view::npos;
}

bool is_glob(std::string_view text) {
    return text.find_first_of("*?") != std::string_view::npos;
}

Path glob_folder(std::string_view pattern) {
    const std::string glob = replace_all(pattern, "\\", "/");
    return utf8_path(glob.substr(0, glob.rfind('/', glob.find_first_of("*?")) + 1)); // empty when there is no slash
}

std::set<Path> searched_folders(const Path& folder, std::string_view pattern) {
    return search(folder, pattern, FileReader()).searched_folders;
}

std::vector<GlobMatch> find_files(const Path& folder, std::string_view pattern, const FileReader& files,
                                  std::span<const std::string_view> extensions) {
    const Path root = folder / glob_folder(pattern);
    FoundPaths found = search(folder, pattern, files);
    for (const std::string& name : found.unreadable_folders)
        warn(DiagnosticKind::unchecked, name, "this folder cannot be read, so its files are left out");

    std::erase_if(found.files, [&](const std::string& name) {
        return !extensions.empty() && std::ranges::count(extensions, lower_extension(utf8_path(name))) == 0;
    });

    const auto label_of = [&](const Path& path) { return root.empty() ? path : path.lexically_relative(root); };
    const auto stem_of = [&](const Path& path) { return to_utf8(label_of(path).replace_extension()); };
    std::map<std::string, int> uses;
    for (const std::string& name : found.files) ++uses[to_lower(stem_of(utf8_path(name)))];
    std::vector<GlobMatch> matches;
    for (const std::string& name : found.files) {
        const Path path = utf8_path(name);
        matches.push_back({path, uses[to_lower(stem_of(path))] == 1 ? stem_of(path) : to_utf8(label_of(path))});
    }
    return matches;
}

} // namespace frameproof
