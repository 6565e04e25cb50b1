#include "renderer/platform/process.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace frameproof::platform {
namespace {

/// A file in memory for a child's output. Unlike a pipe, it never fills up and blocks the child.
class Capture {
public:
    Capture() : descriptor_(memfd_create("frameproof", MFD_CLOEXEC)) {
        if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "memfd_create");
    }
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;
    ~Capture() { close(descriptor_); }

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] std::string contents() const {
        std::string bytes;
        std::array<char, 65536> block{};
        for (ssize_t count = 0; (count = pread(descriptor_, block.data(), block.size(), bytes.size())) > 0;)
            bytes.append(block.data(), count);
        return bytes;
    }

private:
    int descriptor_;
};

std::vector<char*> c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> child_environment(const ProcessRequest& request) {
    std::vector<std::string> variables;
    for (char** variable = environ; *variable; ++variable) variables.emplace_back(*variable);
    for (const auto& [name, value] : request.environment) {
        const std::string prefix = name + '=';
        std::erase_if(variables, [&](const std::string& variable) { return variable.starts_with(prefix); });
        variables.push_back(prefix + value);
    }
    return variables;
}

} // namespace

ProcessResult run_process(const ProcessRequest& request) {
    std::vector<std::string> arguments = request.arguments;
    arguments.insert(arguments.begin(), request.program);
    std::vector<std::string> environment = child_environment(request);
    const Capture output;
    const Capture errors;

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
    if (request.capture_errors) posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, request.program.c_str(), &actions, nullptr, c_strings(arguments).data(),
                                     c_strings(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0)
        throw InputError(
            format_text("{}: cannot run it: {}", to_utf8(request.program), std::generic_category().message(failure)));

    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) kill(child, SIGTERM);
    throw_if_interrupted();
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output.contents(), errors.contents()};
}

} // namespace frameproof::platform
