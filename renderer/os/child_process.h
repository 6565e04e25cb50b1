#pragma once

#include "renderer/os/process.h"

#include <chrono>
#include <cstdio>
#include <functional>

namespace frameproof::os {

/// A running program and all that it starts: what run_process and Worker share.
class ChildProcess {
public:
    enum class Input : uint8_t { empty, piped };
    enum class Wait : uint8_t { done, ended, timed_out };

    /// Throws InputError when the program cannot be started.
    ChildProcess(ProcessRequest request, Input input);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    /// Stops the whole tree of processes.
    ~ChildProcess();

    /// Blocks until its stdin has taken the bytes. If it has ended they are dropped, and wait() tells of that.
    void write(std::string_view bytes);
    /// Gathers output until `done()` holds or the program ends. At the timeout, stops it. Throws Interrupted.
    Wait wait(std::optional<double> seconds, const std::function<bool()>& done);

    ProcessResult result; // so far

private:
    struct Native;
    struct NativeDeleter {
        void operator()(Native* native) const;
    };

    // Each system has its own of these.
    void start(Input input);
    /// Waits a while for output. False once the tree has ended and all its output is in `result`.
    bool gather(std::chrono::milliseconds time);
    void stop();

    [[noreturn]] void refuse(std::string_view cause) const;

    ProcessRequest request_;
    std::unique_ptr<Native, NativeDeleter> native_;
};

/// For a worker: makes stdin binary, and returns stdout as a stream of its own. What a library prints to stdout
/// afterwards goes to stderr, and a request to stop ends the process at once.
std::FILE* take_standard_streams();

/// The physical memory that this process uses.
uint64_t resident_bytes();

} // namespace frameproof::os
