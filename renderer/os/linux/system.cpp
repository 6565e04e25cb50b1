#include "renderer/os/system.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/parallel.h"
#include "renderer/core/text.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <memory>

namespace frameproof::os {
namespace {

/// Programs such as timeout send their signal twice, so only the keyboard's second Ctrl-C ends the process at once.
/// The alarm ends one that is stuck where it cannot clean up, as in a driver or on a pipe that nobody empties.
void on_stop_signal(int number, siginfo_t* sender, void* /*context*/) {
    constexpr unsigned seconds_to_clean_up = 10;
    static std::atomic<bool> seen;
    if (!seen.exchange(true)) alarm(seconds_to_clean_up);
    if (number == SIGINT && sender->si_code == SI_KERNEL) std::signal(SIGINT, SIG_DFL);
    request_interrupt();
}

/// Faulting pages in, 4 KiB at a time, would be a fifth of a render on the software device, whose memory is the heap.
void tune_heap() {
    // Each frame allocates buffers of megabytes. Keeping them on the heap saves faulting them in again.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);

    // The heap is grown once, untouched, and comes in huge pages as it is used. Other threads get heaps of their own,
    // in small pages, unless there are too few cores for them to wait long for its lock.
    if (core_count() <= 2) mallopt(M_ARENA_MAX, 1);
    void* start = sbrk(0);
    mallopt(M_TOP_PAD, 120 << 20);
    void* volatile grown = std::malloc(1 << 20);
    mallopt(M_TOP_PAD, 128 << 10);
    std::free(grown);
    constexpr size_t huge_page = size_t{2} << 20;
    auto bytes = static_cast<size_t>(static_cast<char*>(sbrk(0)) - static_cast<char*>(start));
    if (std::align(huge_page, huge_page, start, bytes)) madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

} // namespace

std::vector<std::string> start_program(int argc, char** argv) {
    // The first files that we open would take the place of closed streams. Writing to these still fails.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);

    struct sigaction stop {};
    stop.sa_sigaction = on_stop_signal;
    stop.sa_flags = SA_SIGINFO;
    for (const int number : {SIGINT, SIGTERM}) sigaction(number, &stop, nullptr);
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &stop, nullptr); // unless under nohup
    for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);

    tune_heap();
    return {argv + std::min(argc, 1), argv + argc};
}

void exit_at_once(int code) {
    std::_Exit(code);
}

Counter performance_counter() {
    constexpr int64_t nanoseconds_per_second = 1'000'000'000;
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_MONOTONIC, &time);
        return time.tv_sec * nanoseconds_per_second + time.tv_nsec;
    };
    return {now, nanoseconds_per_second};
}

uint64_t physical_memory_bytes() {
    return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

bool stderr_is_terminal() {
    return isatty(STDERR_FILENO) == 1;
}

bool stdout_is_terminal() {
    return isatty(STDOUT_FILENO) == 1;
}

Path program_path() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

std::string_view system_name() {
    return "linux";
}

std::optional<std::string> environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<Path> cache_folder() {
    if (const auto chosen = environment_variable("FRAMEPROOF_CACHE"))
        return chosen->empty() ? std::nullopt : std::optional<Path>(*chosen);
    if (const Path cache = environment_variable("XDG_CACHE_HOME").value_or(""); cache.is_absolute())
        return cache / "frameproof";
    std::error_code ignored;
    if (const Path home = environment_variable("HOME").value_or(""); is_directory(home, ignored))
        return home / ".cache/frameproof";
    return std::nullopt;
}

std::string shell_quote(std::string_view argument) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    if (!argument.empty() && argument.find_first_not_of(plain) == std::string_view::npos) return std::string(argument);
    return format_text("'{}'", replace_all(argument, "'", "'\\''"));
}

Path shared_library_name(std::string_view name) {
    return format_text("lib{}.so", name);
}

void* load_function(const Path& library, const char* function) {
    // Locally, since the software device has an LLVM of its own.
    void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* address = handle ? dlsym(handle, function) : nullptr;
    if (!address) throw InputError(dlerror());
    return address;
}

std::shared_ptr<void> try_lock_folder(const Path& folder) {
    struct OpenFolder {
        ~OpenFolder() { close(descriptor); }
        int descriptor = -1;
    };
    auto lock = std::make_shared<OpenFolder>();
    lock->descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
    return lock;
}

} // namespace frameproof::os
