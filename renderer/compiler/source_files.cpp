#include "renderer/compiler/source_files.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/letter_case.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"
#include "renderer/shaders/sources.h"

#include <algorithm>

namespace frameproof {
namespace {

/// The second byte of a Shift JIS, GBK or Big5 character can be a backslash. At the end of a comment, that would make
/// the next line part of the comment, which it is not on the system where the file was written.
bool ends_in_double_byte_character(std::string_view line) {
    return line.size() >= 2 && line.back() == '\\' && static_cast<unsigned char>(line[line.size() - 2]) > 0x80 &&
           to_valid_utf8(line) != line;
}

uint64_t fingerprint(const SourceFiles::File* file) {
    return file ? hash_bytes(file->text, hash_bytes(to_utf8(file->path))) : 0;
}

/// Such as "frameproof/test.hlsli".
std::string folder_and_name(const Path& path) {
    return to_lower(to_utf8(path.parent_path().filename()) + '/' + to_utf8(path.filename()));
}

} // namespace

bool is_builtin_header(const Path& path) {
    return shader_sources().contains(folder_and_name(path));
}

std::string hlsl_text(std::string_view bytes, const Path& file) {
    std::string lines =
        replace_all(replace_all(decode_text(std::string(bytes), to_utf8(file)), "\r\n", "\n"), "\r", "\n");
    if (lines.ends_with('\x1A')) lines.pop_back(); // the end-of-file mark of old editors
    std::string text;
    for (const std::string_view line : split(lines, '\n'))
        text.append(line.substr(0, line.size() - (ends_in_double_byte_character(line) ? 1 : 0))) += '\n';
    return text;
}

const SourceFiles::File* SourceFiles::find(const Path& path) {
    auto known = files_.find(path);
    if (known == files_.end()) {
        std::optional<File> file;
        std::error_code error;
        if (is_builtin_header(path))
            file = {folder_and_name(path), shader_sources().at(folder_and_name(path))};
        else if (const std::optional<Path> found = find_in_any_case(path.lexically_normal());
                 found && !is_directory(*found, error))
            file = {*found, file_size(*found, error) == 0 ? "" : hlsl_text(reader_.read(*found), *found)};
        known = files_.emplace(path, std::move(file)).first;
    }
    return known->second ? &*known->second : nullptr;
}

const SourceFiles::File& SourceFiles::find_include(const std::string& name, std::span<const Path> chain,
                                                   std::span<const Path> folders) {
    std::vector<Path> neighbours{chain.back()};
    for (const Path& folder : folders) neighbours.push_back(folder / "");
    neighbours.insert(neighbours.end(), chain.rbegin() + 1, chain.rend());
    for (const Path& neighbour : neighbours)
        if (const File* file = find(FileReader::resolve(neighbour, name))) return *file;
    throw InputError(to_utf8(FileReader::resolve(chain.back(), name).lexically_normal()), "no such file");
}

SourceFiles::Record SourceFiles::record() const {
    Record entries;
    for (const auto& [path, file] : files_) entries[path] = fingerprint(file ? &*file : nullptr);
    return entries;
}

bool SourceFiles::matches(const Record& record) {
    try {
        return std::ranges::all_of(record,
                                   [&](const auto& entry) { return fingerprint(find(entry.first)) == entry.second; });
    } catch (const InputError&) {
        return false; // compiling again reports it, with its line
    }
}

} // namespace frameproof
