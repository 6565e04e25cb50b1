#include "renderer/core/write_file.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/long_path.h"
#include "renderer/core/stream_output.h"

#include <cstdio>
#include <fstream>
#include <random>
#include <set>

#ifdef _WIN32
#include <windows.h>
#else
#include <csignal>
#include <cstdlib>
#include <unistd.h>
#endif

namespace frameproof {
namespace {

[[noreturn]] void refuse_output(const Path& path, std::string_view cause) {
    throw OutputError(to_utf8(path), format_text("cannot write: {}{}", cause, long_path_advice(path)));
}

constexpr std::string_view temporary_prefix = ".frameproof-";

#ifdef _WIN32
uint32_t own_process() {
    return GetCurrentProcessId();
}

bool is_running(uint32_t process) {
    const HANDLE handle = OpenProcess(SYNCHRONIZE, FALSE, process);
    if (!handle) return GetLastError() != ERROR_INVALID_PARAMETER;
    const bool runs = WaitForSingleObject(handle, 0) == WAIT_TIMEOUT;
    CloseHandle(handle);
    return runs;
}

std::string machine_name() {
    std::string name(MAX_COMPUTERNAME_LENGTH + 1, '\0');
    auto length = static_cast<DWORD>(name.size());
    return GetComputerNameA(name.data(), &length) ? name : "";
}

/// Windows refuses while either file is open, as it is for a moment in a virus scanner, an indexer or another reader.
std::optional<std::string> rename_file(const std::wstring& from, const std::wstring& to) {
    constexpr DWORD longest_pause_ms = 1024;
    for (DWORD pause = 1; !MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING); pause *= 2) {
        const DWORD error = GetLastError();
        if (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION)
            return std::system_category().message(static_cast<int>(error));
        if (pause > longest_pause_ms) return "it is open in another program, or you may not replace it";
        Sleep(pause);
    }
    return std::nullopt;
}
#else
uint32_t own_process() {
    return getpid();
}

bool is_running(uint32_t process) {
    return kill(static_cast<pid_t>(process), 0) == 0 || errno != ESRCH;
}

/// Containers on one machine number their processes apart.
std::string machine_name() {
    std::string name(256, '\0');
    std::error_code unknown;
    return gethostname(name.data(), name.size()) == 0
               ? name + std::filesystem::read_symlink("/proc/self/ns/pid", unknown).native()
               : "";
}

std::optional<std::string> rename_file(const std::string& from, const std::string& to) {
    if (std::rename(from.c_str(), to.c_str()) != 0) return std::generic_category().message(errno);
    return std::nullopt;
}
#endif

const std::string& machine_prefix() {
    static const std::string prefix = format_text("{}{:08x}-", temporary_prefix, hash_bytes(machine_name()) >> 32);
    return prefix;
}

/// Of another machine, nothing is known but its age.
bool is_abandoned(const std::filesystem::directory_entry& entry) {
    const std::string name = to_utf8(entry.path().filename());
    if (!name.starts_with(temporary_prefix) || !name.ends_with(".tmp")) return false;
    if (name.starts_with(machine_prefix()))
        return !is_running(static_cast<uint32_t>(std::strtoul(&name[machine_prefix().size()], nullptr, 10)));
    std::error_code gone;
    return entry.last_write_time(gone) < std::filesystem::file_time_type::clock::now() - std::chrono::hours(24) &&
           !gone;
}

} // namespace

Path temporary_path(const Path& folder) {
    static std::mutex mutex;
    static std::set<Path> swept;
    static std::mt19937_64 generator(uint64_t{std::random_device{}()} << 32 | std::random_device{}());
    const std::scoped_lock lock(mutex);
    if (std::error_code left; swept.insert(folder).second)
        for (std::filesystem::directory_iterator entry(folder / ".", left), end; !left && entry != end;
             entry.increment(left))
            if (std::error_code busy; is_abandoned(*entry)) remove_all(entry->path(), busy);
    return folder / format_text("{}{}-{:012x}.tmp", machine_prefix(), own_process(), generator() >> 16);
}

OutputBatch::~OutputBatch() {
    std::error_code ignored;
    for (const Staged& file : files_) std::filesystem::remove(file.temporary, ignored);
    for (; !new_folders_.empty(); new_folders_.pop_back()) std::filesystem::remove(new_folders_.back(), ignored);
}

Path OutputBatch::stage(const Path& path) {
    std::error_code error;
    const auto status = std::filesystem::status(path, error);
    if (is_directory(status) || !path.has_filename()) refuse_output(path, "this is a folder");
    const Path destination = exists(status) && is_symlink(path) ? std::filesystem::canonical(path) : path;

    const std::scoped_lock lock(mutex_);
    // Found from the end, since the parts of \\?\C:\folder do not join up to it again.
    std::vector<Path> missing;
    for (Path folder = destination.parent_path(); folder.has_relative_path() && !is_directory(folder, error);
         folder = folder.parent_path())
        missing.insert(missing.begin(), folder);
    for (const Path& folder : missing) {
        if (std::filesystem::create_directory(folder, error)) new_folders_.push_back(folder);
        if (error) refuse_output(path, format_text("{}: {}", to_utf8(folder), error.message()));
    }
    // What would stop the rename is found now, before any file of the batch is replaced.
    if (constexpr size_t longest_name = 255; destination.filename().native().size() > longest_name)
        refuse_output(path, std::make_error_code(std::errc::filename_too_long).message());
    if (!status_known(std::filesystem::status(destination, error))) refuse_output(path, error.message());
#ifdef _WIN32
    if (exists(status) && (status.permissions() & std::filesystem::perms::owner_write) == std::filesystem::perms::none)
        refuse_output(path, "the file is read-only; check it out, or clear that attribute");
#endif
    files_.push_back({temporary_path(destination.parent_path()), destination});
    return files_.back().temporary;
}

void OutputBatch::add(const Path& path, std::string_view bytes) {
    if (is_stream(path)) {
        if (const auto failure = write_stream(path, bytes)) refuse_output(path, *failure);
        return;
    }
    const Path temporary = stage(path);
    std::ofstream stream(temporary, std::ios::binary);
    std::error_code ignored; // there may be no old file, and some file systems have no modes
    if (const auto old = std::filesystem::status(path, ignored); stream && exists(old))
        permissions(temporary, old.permissions() & std::filesystem::perms::all, ignored);
    if (stream) stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    if (stream) stream.close();
    if (!stream) refuse_output(path, std::generic_category().message(errno));
}

void OutputBatch::commit() {
    for (const Staged& file : files_)
        if (const auto failure = rename_file(file.temporary, file.destination))
            refuse_output(file.destination, *failure);
    files_.clear();
    new_folders_.clear();
}

std::string start_of_file(const Path& path, size_t bytes) {
    std::string start(bytes, '\0');
    std::ifstream stream(path, std::ios::binary);
    start.resize(static_cast<size_t>(stream.read(start.data(), std::ssize(start)).gcount()));
    return start;
}

void write_file(const Path& path, std::string_view bytes) {
    OutputBatch batch;
    batch.add(path, bytes);
    batch.commit();
}

void write_stdout(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0)
        refuse_output("stdout", std::generic_category().message(errno));
}

} // namespace frameproof
