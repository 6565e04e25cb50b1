#include "renderer/load/models/common/named_file.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/letter_case.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"

#include <algorithm>
#include <system_error>

namespace frameproof {
namespace {

NamedFile find_and_read(std::string_view name, const Path& referrer, const FileReader& files, bool look_beside,
                        TextureSearch* search) {
    constexpr size_t longest_name = 1024;
    if (name.size() > longest_name) throw InputError(format_text("a file name of {} bytes is too long", name.size()));
    const Path written = FileReader::resolve(referrer, name);
    const bool from_a_root = name.starts_with('/') || name.find(":\\") == 1 || name.find(":/") == 1;
    const Path beside = referrer.parent_path() / written.filename();
    std::error_code unreadable; // reading the file reports it
    std::optional<Path> found = exists(written, unreadable) ? written : find_in_any_case(written);
    if (!found && (from_a_root || look_beside)) found = find_in_any_case(beside);
    if (!found && search) found = search->find(written, files);
    const Path path = found.value_or(from_a_root ? beside : written);
    return {path, files.read(path)};
}

} // namespace

std::optional<Path> TextureSearch::find(const Path& stale, const FileReader& files) {
    if (!listing_) {
        namespace fs = std::filesystem;
        listing_.emplace();
        std::error_code error;
        fs::recursive_directory_iterator entry(folder_.empty() ? "." : folder_,
                                               fs::directory_options::skip_permission_denied, error);
        for (size_t seen = 0; !error && entry != end(entry) && seen < limits::searched_files;
             entry.increment(error), ++seen) {
            const std::string name = to_lower(to_utf8(entry->path().filename()));
            if (name.starts_with('.')) entry.disable_recursion_pending();
            if (std::error_code unreadable; entry->is_regular_file(unreadable))
                listing_->emplace(name, entry->path().lexically_normal());
        }
        is_listed_whole_ = !error && entry == end(entry);
    }
    // Part of the folder cannot show that a match is the only one.
    if (!is_listed_whole_)
        throw InputError(to_utf8(stale),
                         format_text("no such file, and the model's folder cannot be searched for it: it is "
                                     "unreadable, or holds more than {} files",
                                     limits::searched_files));
    std::vector<std::string> matches;
    for (auto [match, last] = listing_->equal_range(to_lower(to_utf8(stale.filename()))); match != last; ++match) {
        files.require_within_roots(match->second);
        matches.push_back(to_utf8(match->second));
    }
    std::ranges::sort(matches);
    if (matches.empty()) return std::nullopt;
    if (matches.size() > 1)
        throw InputError(to_utf8(stale),
                         format_text("no such file, and both {} and {} have its name; correct the path, or remove one",
                                     matches[0], matches[1]));
    advise(to_utf8(stale), format_text("no such file; using {}", matches[0]));
    return utf8_path(matches[0]);
}

NamedFile read_named_file(std::string_view name, const Path& referrer, const FileReader& files, bool look_beside,
                          TextureSearch* search) {
    try {
        return find_and_read(name, referrer, files, look_beside, search);
    } catch (const std::runtime_error&) { // on Windows, such a name cannot even be made into a path
        if (to_valid_utf8(name) == name) throw;
        throw InputError(format_text("cannot read '{}': the name is in a legacy encoding; save {} as UTF-8",
                                     to_valid_utf8(name), to_utf8(referrer)));
    }
}

} // namespace frameproof
