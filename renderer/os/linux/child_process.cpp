#include "renderer/os/child_process.h"

#include "renderer/core/format.h"
#include "renderer/os/linux/own_variable.h"
#include "renderer/os/linux/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>
#include <utility>

namespace frameproof::os {
namespace {

int check_posix(int result, const char* function) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), function);
    return result;
}

} // namespace

// Not in the unnamed namespace, since ChildProcess::Native has members of this type.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) close(number_);
    }

    [[nodiscard]] int get() const { return number_; }

private:
    int number_;
};

namespace {

/// These two set our end and return the child's.
Descriptor open_output_pipe(Descriptor& ours) {
    std::array<int, 2> ends{};
    check_posix(pipe2(ends.data(), O_CLOEXEC), "pipe2");
    ours = Descriptor(ends[0]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return Descriptor(ends[1]);
}

/// Unlike a pipe, a socket can be written to with no risk of SIGPIPE.
Descriptor open_socket_pair(Descriptor& ours) {
    std::array<int, 2> ends{};
    check_posix(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
    ours = Descriptor(ends[0]);
    return Descriptor(ends[1]);
}

/// Appends one block, and returns whether there was one. Closes the pipe at its end.
bool read_block(Descriptor& pipe, std::string& bytes) {
    std::array<char, 65536> block; // a whole pipe's worth
    const ssize_t count = pipe.get() < 0 ? -1 : read(pipe.get(), block.data(), block.size());
    if (count == 0) pipe = Descriptor();
    if (count > 0) bytes.append(block.data(), count);
    return count > 0;
}

std::optional<int> receive_number(const Descriptor& socket) {
    int number = 0;
    const bool received = TEMP_FAILURE_RETRY(recv(socket.get(), &number, sizeof number, MSG_WAITALL)) == sizeof number;
    return received ? std::optional(number) : std::nullopt;
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> child_environment(const ProcessRequest& request) {
    std::vector<std::string> variables;
    const std::scoped_lock lock(environment_mutex);
    for (char** variable = users_environment ? users_environment : environ; *variable; ++variable) {
        std::string_view entry = *variable;
        if (*variable == own_variable) {
            entry.remove_suffix(own_vkd3d_option.size());
            if (!entry.ends_with(',')) continue;
            entry.remove_suffix(1);
        }
        variables.emplace_back(entry);
    }
    for (const auto& [name, value] : request.environment) {
        const std::string prefix = name + '=';
        std::erase_if(variables, [&](const std::string& variable) { return variable.starts_with(prefix); });
        variables.push_back(prefix + value);
    }
    return variables;
}

} // namespace

struct ChildProcess::Native {
    Descriptor input;
    Descriptor output;
    Descriptor errors;
    Descriptor control;
    pid_t supervisor = 0;
};

void ChildProcess::NativeDeleter::operator()(Native* native) const {
    const std::unique_ptr<Native> owned(native);
    shutdown(native->control.get(), SHUT_WR);
    // With SIGCHLD ignored this fails, but only once the supervisor has ended.
    if (native->supervisor > 0) TEMP_FAILURE_RETRY(waitpid(native->supervisor, nullptr, 0));
}

void ChildProcess::start(Input input) {
    std::vector<std::string> arguments = request_.arguments;
    arguments.insert(arguments.begin(), request_.program);
    std::vector<std::string> environment = child_environment(request_);
    const std::vector<char*> argument_pointers = c_strings(arguments);
    const std::vector<char*> environment_pointers = c_strings(environment);

    native_.reset(new Native);
    {
        const Descriptor its_input = input == Input::piped
                                         ? open_socket_pair(native_->input)
                                         : Descriptor(check_posix(open("/dev/null", O_RDONLY | O_CLOEXEC), "open"));
        const Descriptor its_output = open_output_pipe(native_->output);
        const Descriptor its_errors = open_output_pipe(native_->errors);
        const Descriptor its_control = open_socket_pair(native_->control);
        native_->supervisor = check_posix(fork(), "fork");
        if (native_->supervisor == 0)
            supervise({argument_pointers.data(),
                       environment_pointers.data(),
                       request_.folder.empty() ? nullptr : request_.folder.c_str(),
                       {its_input.get(), its_output.get(), request_.capture_errors ? its_errors.get() : STDERR_FILENO,
                        its_control.get()}});
    }
    const int error = receive_number(native_->control).value_or(ECHILD);
    if (std::error_code absent;
        error == ENOENT && request_.program.has_parent_path() && exists(request_.program, absent))
        refuse("the interpreter that it names was not found; a #! line that ends in CRLF has that effect");
    if (error != 0) refuse(std::generic_category().message(error));
}

void ChildProcess::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t sent = TEMP_FAILURE_RETRY(send(native_->input.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
        if (sent < 0) return;
        bytes.remove_prefix(sent);
    }
}

bool ChildProcess::gather(std::chrono::milliseconds time) {
    std::array<pollfd, 3> events{
        {{native_->control.get(), POLLIN, 0}, {native_->output.get(), POLLIN, 0}, {native_->errors.get(), POLLIN, 0}}};
    poll(events.data(), events.size(), static_cast<int>(time.count()));
    const bool had_output = read_block(native_->output, result.output);
    const bool had_errors = read_block(native_->errors, result.errors);
    if (events[0].revents == 0 || had_output || had_errors) return true;

    const int status = receive_number(native_->control).value_or(SIGKILL);
    result.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    result.ending = WIFEXITED(status)
                        ? format_text("exited with code {}", result.exit_code)
                        : format_text("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
    return false;
}

void ChildProcess::stop() {
    shutdown(native_->control.get(), SHUT_WR);
}

std::FILE* take_standard_streams() {
    std::signal(SIGTERM, SIG_DFL);
    std::FILE* output = fdopen(check_posix(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "fcntl"), "w");
    check_posix(dup2(STDERR_FILENO, STDOUT_FILENO), "dup2");
    return output;
}

uint64_t resident_bytes() {
    uint64_t all_pages = 0;
    uint64_t resident_pages = 0;
    std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
    return resident_pages * sysconf(_SC_PAGESIZE);
}

} // namespace frameproof::os
