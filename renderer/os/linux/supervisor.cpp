// This runs between fork() and _exit() in the copy of a process with threads, so it takes no lock and no heap memory.
#include "renderer/os/linux/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <chrono>
#include <csignal>
#include <optional>

namespace frameproof::os {
namespace {

constexpr int control_socket = 3;

[[noreturn]] void finish_supervising(int number) {
    send(control_socket, &number, sizeof number, MSG_NOSIGNAL);
    _exit(0);
}

void keep_only(std::array<int, 4> descriptors) {
    constexpr int count = descriptors.size();
    for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD, count);
    for (int index = 0; index < count; ++index) dup2(descriptors[index], index);
    closefrom(count);
    fcntl(control_socket, F_SETFD, FD_CLOEXEC);
}

/// In a process group of its own, with none of our signal settings.
pid_t spawn_program(const SupervisedProgram& program) {
    sigset_t signals;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    if (program.folder && chdir(program.folder) != 0) finish_supervising(errno);
    const int error =
        posix_spawnp(&child, program.arguments[0], nullptr, &attributes, program.arguments, program.environment);
    if (error != 0) finish_supervising(error);
    send(control_socket, &error, sizeof error, MSG_NOSIGNAL);
    return child;
}

/// The child's wait status. Once the control socket is shut, the child has a moment to end by itself.
int wait_for_child(pid_t child, int child_events) {
    constexpr std::chrono::milliseconds grace{500};
    std::array<pollfd, 2> events{{{child_events, POLLIN, 0}, {control_socket, POLLIN, 0}}};
    std::optional<std::chrono::steady_clock::time_point> deadline;
    while (!deadline || std::chrono::steady_clock::now() < *deadline) {
        int status = 0;
        for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == child) return status;
        poll(events.data(), deadline ? 1 : 2, deadline ? 20 : -1);
        if (signalfd_siginfo event; events[0].revents != 0 && read(child_events, &event, sizeof event) < 0) break;
        if (deadline || events[1].revents == 0) continue;
        kill(-child, SIGTERM);
        deadline = std::chrono::steady_clock::now() + grace;
    }
    return SIGKILL;
}

/// Orphans become our children, so this reaches one more generation each time. Returns whether it killed any.
bool kill_children() {
    std::array<char, 4096> list{};
    const int file = open("/proc/thread-self/children", O_RDONLY);
    const ssize_t size = read(file, list.data(), list.size());
    close(file);
    bool killed = false;
    for (const char *next = list.data(), *end = next + (size > 0 ? size : 0); next < end;) {
        pid_t child = 0;
        next = std::from_chars(next, end, child).ptr + 1; // a number with no space after it was cut short
        if (next > end || child <= 0 || kill(child, SIGKILL) != 0) continue;
        waitpid(child, nullptr, 0);
        killed = true;
    }
    return killed;
}

} // namespace

void supervise(SupervisedProgram program) {
    // It must outlive a signal to the caller's process group.
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, nullptr);
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    std::signal(SIGCHLD, SIG_DFL);
    keep_only(program.descriptors);

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    const int child_events = signalfd(-1, &signals, SFD_CLOEXEC);
    if (child_events < 0) finish_supervising(errno);
    const pid_t child = spawn_program(program);
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) close(descriptor);

    const int status = wait_for_child(child, child_events);
    kill(-child, SIGKILL);
    while (kill_children()) {
    }
    finish_supervising(status);
}

} // namespace frameproof::os
