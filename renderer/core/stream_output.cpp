#include "renderer/core/stream_output.h"

#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/text.h"

#include <cerrno>
#include <chrono>
#include <fstream>
#include <thread>

#ifndef _WIN32
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#endif

namespace frameproof {

#ifdef _WIN32

/// By its name, since Microsoft's std::filesystem knows of no devices, and asking about a pipe connects to it.
bool is_stream(const Path& path) {
    const std::u8string text = path.u8string(); // MinGW's generic form drops one of two leading slashes
    const std::string name = replace_all(to_lower(std::string(text.begin(), text.end())), "\\", "/");
    return name == "nul" || name == "//./nul" || name.starts_with("//./pipe/");
}

std::optional<std::string> write_stream(const Path& path, std::string_view bytes) {
    std::ofstream stream(path, std::ios::binary);
    stream.write(bytes.data(), std::ssize(bytes)).flush();
    return stream ? std::nullopt : std::optional(std::generic_category().message(errno));
}

#else

namespace {

constexpr std::chrono::seconds wait_for_reader{10};
constexpr std::chrono::milliseconds poll_interval{20};

/// The descriptor that a path such as /dev/stdout or /dev/fd/3 leads to.
std::optional<int> own_descriptor(Path path) {
    constexpr int most_links = 40;
    std::error_code error;
    for (int links = 0; links < most_links && is_symlink(path, error); ++links) {
        if (equivalent(path.parent_path(), "/proc/self/fd", error)) return std::stoi(path.filename().string());
        path = path.parent_path() / read_symlink(path, error);
    }
    return std::nullopt;
}

/// Opening a descriptor's path again would give another file offset, and what the shell writes next would overwrite us.
int open_stream(const Path& path) {
    if (const auto descriptor = own_descriptor(path)) return fcntl(*descriptor, F_DUPFD_CLOEXEC, 0);
    for (const auto end = std::chrono::steady_clock::now() + wait_for_reader;; throw_if_interrupted()) {
        const int file = open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
        if (file >= 0 || errno != ENXIO || !is_fifo(path) || std::chrono::steady_clock::now() > end) return file;
        std::this_thread::sleep_for(poll_interval);
    }
}

} // namespace

bool is_stream(const Path& path) {
    std::error_code absent;
    return is_other(path, absent) || own_descriptor(path);
}

std::optional<std::string> write_stream(const Path& path, std::string_view bytes) {
    pollfd file{open_stream(path), POLLOUT, 0};
    if (file.fd < 0 && errno == ENXIO && is_fifo(path))
        return format_text("this is a named pipe, and nothing opened it for reading in {} s", wait_for_reader.count());
    if (file.fd < 0) return std::generic_category().message(errno);
    const std::unique_ptr<pollfd, void (*)(pollfd*)> closer(&file, [](pollfd* opened) { close(opened->fd); });
    for (; !bytes.empty(); throw_if_interrupted()) {
        const ssize_t written = write(file.fd, bytes.data(), bytes.size());
        if (written >= 0)
            bytes.remove_prefix(written);
        else if (errno == EAGAIN || errno == EINTR)
            poll(&file, 1, poll_interval.count());
        else
            return std::generic_category().message(errno);
    }
    return std::nullopt;
}

#endif

} // namespace frameproof
