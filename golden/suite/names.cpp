#include "golden/suite/names.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"

#include <algorithm>
#include <map>
#include <set>

namespace frameproof {
namespace {

constexpr size_t longest_name_part = 200; // file systems allow 255 bytes, and suffixes follow
constexpr size_t longest_file_stem = 1000;

bool is_windows_device(std::string_view part) {
    const std::string base = to_lower(trim(split(part, '.').front()));
    const bool is_port =
        base.size() == 4 && (base.starts_with("com") || base.starts_with("lpt")) && base[3] >= '0' && base[3] <= '9';
    return is_port || base == "con" || base == "prn" || base == "aux" || base == "nul";
}

std::string encode_name_part(std::string_view part) {
    std::string encoded;
    for (size_t i = 0; i < part.size(); ++i) {
        const char letter = part[i];
        // A leading @ marks the folder of an adapter, and Windows drops a dot or a space at the end.
        const bool unsafe = std::string_view("<>:\"\\|?*%").find(letter) != std::string_view::npos ||
                            (i == 0 && (letter == '@' || is_windows_device(part))) ||
                            (i + 1 == part.size() && (letter == '.' || letter == ' '));
        encoded += unsafe ? format_text("%{:02X}", static_cast<int>(letter)) : std::string(1, letter);
    }
    return encoded;
}

} // namespace

std::string file_stem_of(std::string_view case_name) {
    if (std::ranges::any_of(case_name, [](char letter) { return static_cast<unsigned char>(letter) < 0x20; }))
        throw InputError("a case's name cannot hold control characters");
    // Results are JSON, which could not hold the name, and so 'approve' would not find the case again.
    if (const std::string valid = to_valid_utf8(case_name); valid != case_name)
        throw InputError(format_text("'{}' cannot name a case: it is not UTF-8; rename the file", valid));
    std::vector<std::string> parts;
    for (const std::string_view part : split(case_name, '/')) {
        if (part.empty() || part == "." || part == "..")
            throw InputError(
                format_text("'{}' cannot name a case: no part between slashes may be empty, '.' or '..'", case_name));
        parts.push_back(encode_name_part(part));
    }
    std::string stem = join(parts, "/");
    if (stem.size() > longest_file_stem ||
        std::ranges::any_of(parts, [](const std::string& part) { return part.size() > longest_name_part; }))
        throw InputError(
            format_text("the name is too long for a file: the limit is {} bytes between slashes, {} in all",
                        longest_name_part, longest_file_stem));
    return stem;
}

void label_by_stem(std::vector<GlobMatch>& files, const Path& base) {
    std::set<Path> seen;
    std::vector<GlobMatch> distinct;
    std::ranges::copy_if(files, std::back_inserter(distinct),
                         [&](const GlobMatch& file) { return seen.insert(real_path(file.path)).second; });
    files = std::move(distinct);
    std::map<std::string, int> uses;
    for (const GlobMatch& file : files) ++uses[to_lower(to_utf8(file.path.stem()))];
    for (GlobMatch& file : files) {
        file.label = to_utf8(file.path.stem());
        if (uses[to_lower(file.label)] > 1)
            file.label = replace_all(to_utf8(relative_path(file.path, base).replace_extension()), "../", "");
    }
}

} // namespace frameproof
