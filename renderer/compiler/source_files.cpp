#include "renderer/compiler/source_files.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/letter_case.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"

namespace frameproof {
namespace {

/// The second byte of a Shift JIS, GBK or Big5 character can be a backslash. At the end of a comment, that would make
/// the next line part of the comment, which it is not on the system where the file was written.
bool ends_in_double_byte_character(std::string_view line) {
    return line.size() >= 2 && line.back() == '\\' && static_cast<unsigned char>(line[line.size() - 2]) > 0x80 &&
           to_valid_utf8(line) != line;
}

std::string fingerprint(const SourceFiles::File* file) {
    return file ? std::to_string(hash_bytes(file->text, hash_bytes(to_utf8(file->path)))) : "";
}

} // namespace

std::string hlsl_text(std::string_view bytes, const Path& file) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        throw InputError(to_utf8(file), "this is UTF-16; save it as UTF-8");
    if (bytes.find('\0') != std::string_view::npos)
        throw InputError(to_utf8(file), "this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    if (bytes.ends_with('\x1A')) bytes.remove_suffix(1); // the end-of-file mark of old editors
    const std::string lines = replace_all(replace_all(without_byte_order_mark(bytes), "\r\n", "\n"), "\r", "\n");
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
        if (const std::optional<Path> found = find_in_any_case(path.lexically_normal());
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

std::vector<std::string> SourceFiles::record() const {
    std::vector<std::string> entries;
    for (const auto& [path, file] : files_)
        entries.insert(entries.end(), {to_utf8(path), fingerprint(file ? &*file : nullptr)});
    return entries;
}

bool SourceFiles::matches(const std::vector<std::string>& record) {
    try {
        for (size_t index = 0; index + 1 < record.size(); index += 2)
            if (fingerprint(find(utf8_path(record[index]))) != record[index + 1]) return false;
        return true;
    } catch (const InputError&) {
        return false; // compiling again reports it, with its line
    }
}

} // namespace frameproof
