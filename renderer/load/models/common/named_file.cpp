#include "renderer/load/models/common/named_file.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"

#include <system_error>

namespace frameproof {
namespace {

bool is_there(const Path& path) {
    std::error_code unreadable; // reading the file reports it
    return std::filesystem::exists(path, unreadable);
}

/// The path itself if it exists, or else those that differ from it only in letter case.
std::vector<Path> spellings_of(const Path& path) {
    if (path.empty() || is_there(path)) return {path};
    std::vector<Path> found;
    if (!path.has_relative_path()) return found;
    const std::string wanted = to_lower(to_utf8(path.filename()));
    for (const Path& folder : spellings_of(path.parent_path())) {
        if (is_there(folder / path.filename())) {
            found.push_back(folder / path.filename());
            continue;
        }
        std::error_code unreadable;
        for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, unreadable))
            if (to_lower(to_utf8(entry.path().filename())) == wanted) found.push_back(folder / entry.path().filename());
    }
    return found;
}

NamedFile find_and_read(std::string_view name, const Path& referrer, const FileReader& files, bool look_beside) {
    constexpr size_t longest_name = 1024;
    if (name.size() > longest_name) throw InputError(format_text("a file name of {} bytes is too long", name.size()));
    const Path written = FileReader::resolve(referrer, name);
    const bool from_a_root = name.starts_with('/') || name.find(":\\") == 1 || name.find(":/") == 1;
    std::vector<Path> found = spellings_of(written);
    if (found.empty() && (from_a_root || look_beside))
        found = spellings_of(referrer.parent_path() / written.filename());
    const Path path = !found.empty() ? found.front()
                      : from_a_root  ? referrer.parent_path() / written.filename()
                                     : written;
    NamedFile file{path, files.read(path)};
    if (found.size() > 1)
        throw InputError(format_text("{}: no such file, and both {} and {} differ from it only in letter case",
                                     to_utf8(written), to_utf8(found[0]), to_utf8(found[1])));
    return file;
}

} // namespace

NamedFile read_named_file(std::string_view name, const Path& referrer, const FileReader& files, bool look_beside) {
    try {
        return find_and_read(name, referrer, files, look_beside);
    } catch (const std::runtime_error&) { // on Windows, such a name cannot even be made into a path
        if (to_valid_utf8(name) == name) throw;
        throw InputError(format_text("cannot read '{}': the name is in a legacy encoding; save {} as UTF-8",
                                     to_valid_utf8(name), to_utf8(referrer)));
    }
}

} // namespace frameproof
