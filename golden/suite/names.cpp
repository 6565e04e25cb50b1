#include "golden/suite/names.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/text.h"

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

void collect_matches(const Path& at, std::span<const std::string_view> parts, std::set<std::string>& found) {
    std::error_code unreadable;
    if (parts.empty()) {
        if (is_regular_file(at, unreadable)) found.insert(to_utf8(at));
        return;
    }
    if (!is_glob(parts.front())) return collect_matches(at / utf8_path(parts.front()), parts.subspan(1), found);
    throw_if_interrupted();
    const bool any_depth = parts.front() == "**" && parts.size() > 1;
    if (any_depth) collect_matches(at, parts.subspan(1), found);
    const std::string glob = to_lower(parts.front());
    for (const auto& entry : std::filesystem::directory_iterator(at.empty() ? "." : at, unreadable)) {
        const Path name = entry.path().filename();
        if (to_utf8(name).starts_with('.') || !matches_glob(to_lower(to_utf8(name)), glob)) continue;
        if (!any_depth)
            collect_matches(at / name, parts.subspan(1), found);
        else if (!entry.is_symlink(unreadable) && entry.is_directory(unreadable))
            collect_matches(at / name, parts, found);
    }
}

} // namespace

std::string file_stem_of(std::string_view case_name) {
    if (std::ranges::any_of(case_name, [](char letter) { return static_cast<unsigned char>(letter) < 0x20; }))
        throw InputError("a case's name cannot hold control characters");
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

std::vector<GlobMatch> find_files(const Path& folder, std::string_view pattern) {
    const std::string glob = replace_all(pattern, "\\", "/");
    const size_t fixed = glob.rfind('/', glob.find_first_of("*?")) + 1; // 0 when there is no slash
    const Path root = folder / utf8_path(glob.substr(0, fixed));
    std::set<std::string> found;
    collect_matches(root, split(std::string_view(glob).substr(fixed), '/'), found);

    const auto label_of = [&](const Path& path) { return root.empty() ? path : path.lexically_relative(root); };
    const auto stem_of = [&](const Path& path) { return to_utf8(label_of(path).replace_extension()); };
    std::map<std::string, int> uses;
    for (const std::string& name : found) ++uses[to_lower(stem_of(utf8_path(name)))];
    std::vector<GlobMatch> matches;
    for (const std::string& name : found) {
        const Path path = utf8_path(name);
        matches.push_back({path, uses[to_lower(stem_of(path))] == 1 ? stem_of(path) : to_utf8(label_of(path))});
    }
    return matches;
}

} // namespace frameproof
