#include "renderer/os/process.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/os/child_process.h"
#include "renderer/os/system.h"

namespace frameproof::os {
namespace {

/// With some slack, a flood of output is not moved once for each block that arrives.
void keep_end(std::string& bytes, size_t kept, size_t slack) {
    if (bytes.size() > kept && bytes.size() - kept > slack) bytes.erase(0, bytes.size() - kept);
}

} // namespace

ChildProcess::ChildProcess(ProcessRequest request, Input input) : request_(std::move(request)) {
    std::error_code ignored;
    if (!request_.folder.empty() && !is_directory(request_.folder, ignored))
        refuse(format_text("its working folder {} does not exist", to_utf8(request_.folder)));
    if (!request_.folder.empty() && request_.program.has_parent_path())
        request_.program = absolute(request_.folder / request_.program);
    start(input);
}

ChildProcess::~ChildProcess() = default;

void ChildProcess::refuse(std::string_view cause) const {
    const std::string name = to_utf8(request_.folder.empty() ? request_.program : relative_path(request_.program));
    std::error_code absent;
    const bool lacks_folder = system_name() == "linux" && !request_.program.has_parent_path() &&
                              is_regular_file(request_.folder / request_.program, absent);
    throw InputError(name, format_text("cannot run it: {}{}", cause,
                                       lacks_folder ? "; for the file in the working folder, write ./" + name : ""));
}

ChildProcess::Wait ChildProcess::wait(std::optional<double> seconds, const std::function<bool()>& done) {
    constexpr std::chrono::milliseconds interrupt_latency{20};
    const auto started = std::chrono::steady_clock::now();
    for (bool running = true; running;) {
        throw_if_interrupted();
        if (!result.timed_out && done()) return Wait::done;
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started;
        if (!result.timed_out && seconds && elapsed.count() > *seconds) {
            result.timed_out = true;
            stop();
        }
        running = gather(interrupt_latency);
        keep_end(result.output, request_.kept_output, running ? request_.kept_output / 2 : 0);
        keep_end(result.errors, request_.kept_errors, running ? request_.kept_errors / 2 : 0);
    }
    throw_if_interrupted();
    if (!result.timed_out) return Wait::ended;
    result.ending = format_text("was stopped after {} s", *seconds);
    return Wait::timed_out;
}

ProcessResult run_process(const ProcessRequest& request) {
    ChildProcess child(request, ChildProcess::Input::empty);
    child.wait(request.timeout, [] { return false; });
    return std::move(child.result);
}

} // namespace frameproof::os
