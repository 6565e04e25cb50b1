#include "renderer/load/models/common/named_file.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/letter_case.h"
#include "renderer/core/utf8.h"

#include <system_error>

namespace frameproof {
namespace {

NamedFile find_and_read(std::string_view name, const Path& referrer, const FileReader& files, bool look_beside) {
    constexpr size_t longest_name = 1024;
    if (name.size() > longest_name) throw InputError(format_text("a file name of {} bytes is too long", name.size()));
    const Path written = FileReader::resolve(referrer, name);
    const bool from_a_root = name.starts_with('/') || name.find(":\\") == 1 || name.find(":/") == 1;
    const Path beside = referrer.parent_path() / written.filename();
    std::error_code unreadable; // reading the file reports it
    std::optional<Path> found = exists(written, unreadable) ? written : find_in_any_case(written);
    if (!found && (from_a_root || look_beside)) found = find_in_any_case(beside);
    const Path path = found.value_or(from_a_root ? beside : written);
    return {path, files.read(path)};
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
