#include "renderer/core/error.h"
#include "renderer/core/files.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <cstdlib>

#ifdef _WIN32
#include <chrono>
#include <windows.h>
#endif

namespace frameproof {
namespace {

#ifdef _WIN32
constexpr char list_separator = ';';
constexpr std::string_view home_variable = "USERPROFILE";

Path variable(std::string_view name) {
    std::wstring value(32767, L'\0');
    value.resize(GetEnvironmentVariableW(Path(name).c_str(), value.data(), static_cast<DWORD>(value.size())));
    return value;
}

HANDLE open_for_attributes(const Path& path) {
    return CreateFileW(path.c_str(), FILE_READ_ATTRIBUTES, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                       nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
}

/// MinGW's std::filesystem knows of no links.
Path resolve_links(const Path& path) {
    const HANDLE file = open_for_attributes(path);
    if (file == INVALID_HANDLE_VALUE)
        return path.has_relative_path() ? resolve_links(path.parent_path()) / path.filename() : path;
    std::wstring name(32768, L'\0');
    name.resize(GetFinalPathNameByHandleW(file, name.data(), static_cast<DWORD>(name.size()), 0));
    CloseHandle(file);
    if (name.empty()) return path; // some virtual drives cannot tell
    return name.starts_with(LR"(\\?\UNC\)") ? L'\\' + name.substr(7) : name.substr(4);
}
#else
constexpr char list_separator = ':';
constexpr std::string_view home_variable = "HOME";

Path variable(std::string_view name) {
    const char* value = std::getenv(std::string(name).c_str());
    return value ? value : "";
}

Path resolve_links(const Path& path) {
    std::error_code unreadable; // then it cannot be opened either
    Path real = std::filesystem::weakly_canonical(path, unreadable);
    return unreadable ? path.lexically_normal() : real;
}
#endif

/// The part of `path` below `root`, which is empty for the root itself. None when it lies elsewhere.
std::optional<Path> part_below(const Path& root, const Path& path) {
    auto [in_root, part] = std::mismatch(root.begin(), root.end(), path.begin(), path.end());
    if (in_root != root.end()) return std::nullopt;
    Path below;
    for (; part != path.end(); ++part) below /= *part;
    return below;
}

bool has_hidden_name(const Path& path) {
    return std::any_of(path.begin(), path.end(), [](const Path& name) { return name.native().starts_with('.'); });
}

} // namespace

FileStamp::FileStamp(const Path& file) {
    std::error_code absent;
    bytes = file_size(file, absent);
    changed = last_write_time(file, absent);
#ifdef __MINGW32__ // whose library gives whole seconds, in which a file can be saved twice
    const HANDLE handle = open_for_attributes(file);
    if (handle == INVALID_HANDLE_VALUE) return;
    if (FILETIME written{}; !absent && GetFileTime(handle, nullptr, nullptr, &written))
        changed += std::chrono::nanoseconds((uint64_t{written.dwHighDateTime} << 32 | written.dwLowDateTime) %
                                            10'000'000 * 100);
    CloseHandle(handle);
#endif
}

Path real_path(const Path& path) {
    const Path real = resolve_links(std::filesystem::absolute(path.empty() ? "." : path));
    return real.has_filename() ? real : real.parent_path();
}

FileReader FileReader::for_input(const Path& origin, const std::vector<Path>& named,
                                 const std::optional<Path>& confine) {
    std::error_code unreadable;
    if (confine && !is_directory(*confine, unreadable))
        throw InputError(to_utf8(*confine), "cannot confine reads to this folder: there is no such folder");
    Roots roots{.confine = confine ? real_path(*confine) : Path()};
    const Path home = variable(home_variable).empty() ? Path() : real_path(variable(home_variable));
    const auto is_narrow = [&](const Path& folder) { return folder.has_relative_path() && folder != home; };
    if (!origin.empty()) {
        const Path own = real_path(is_directory(origin, unreadable) ? origin : origin.parent_path());
        Path work_tree = own;
        for (Path folder = own; folder.has_relative_path(); folder = folder.parent_path())
            if (is_narrow(folder) && exists(folder / ".git", unreadable)) work_tree = folder;
        roots.trees = {own, work_tree, real_path(origin)};
    }
    if (const Path working = real_path("."); is_narrow(working)) roots.trees.push_back(working);
    if (confine) roots.trees.push_back(roots.confine);
    for (const Path& path : named) roots.trees.push_back(real_path(path));
    for (const Path& path : split_path_list(to_utf8(variable("FRAMEPROOF_ROOT"))))
        roots.trees.push_back(real_path(path));
    return FileReader(std::move(roots));
}

FileReader FileReader::within(const Path& folder) {
    const Path real = real_path(folder);
    return FileReader(Roots{{real}, real});
}

std::vector<Path> split_path_list(std::string_view list) {
    std::vector<Path> paths;
    for (const std::string_view part : split(list, list_separator))
        if (!part.empty()) paths.push_back(utf8_path(part));
    return paths;
}

std::string FileReader::refusal(const Path& path) const {
    if (!roots_) return "";
    const Path real = real_path(path);
    const auto subject = [&]() -> std::string {
        return real / "" == (std::filesystem::absolute(path / ".") / "").lexically_normal()
                   ? "this lies"
                   : "through a link, this leads";
    };
    if (!roots_->confine.empty() && !part_below(roots_->confine, real))
        return format_text("{} outside the folder '{}', to which reads are confined", subject(),
                           to_utf8(roots_->confine.filename()));
    bool is_hidden = false;
    for (const Path& root : roots_->trees)
        if (const auto below = part_below(root, real)) {
            if (!has_hidden_name(*below)) return "";
            is_hidden = true;
        }
    return subject() +
           (is_hidden
                ? " under a name that starts with a dot, which inputs may not use; --root with that name allows it"
                : " outside the input's folder, its git work tree and the working folder (unless that is your home "
                  "folder or /); --root DIR allows one more");
}

void FileReader::require_within_roots(const Path& path) const {
    if (const std::string cause = refusal(path); !cause.empty()) throw InputError(to_utf8(path), cause);
}

std::string FileReader::read(const Path& path) const {
    require_within_roots(path);
    std::string bytes = read_file(path);
    const std::scoped_lock lock(history_->mutex);
    history_->paths.push_back(path);
    return bytes;
}

std::vector<Path> FileReader::history() const {
    const std::scoped_lock lock(history_->mutex);
    return history_->paths;
}

Path FileReader::resolve(const Path& referrer, std::string_view reference) {
    const std::string name = replace_all(reference, "\\", "/");
    // On Windows, opening //host/share would connect to that host.
    if (name.starts_with("//") || name.find("://") != std::string::npos)
        throw InputError(to_utf8(referrer),
                         format_text("'{}' is a network address; only local files are read", reference));
    return referrer.parent_path() / utf8_path(name);
}

} // namespace frameproof
