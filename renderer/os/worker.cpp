#include "renderer/os/worker.h"

#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/os/child_process.h"
#include "renderer/os/system.h"
#include "version.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <thread>
#include <utility>
#include <variant>

namespace frameproof {

template <class Archive>
void serialize(Archive& archive, PhaseTime& phase) {
    archive(phase.name, phase.first_start, phase.total, phase.count);
}

namespace os {
namespace {

constexpr std::string_view worker_flag = "--internal-worker";

struct Request {
    void serialize(auto& archive) { archive(type, memory_limit, job); }

    std::string type;
    uint64_t memory_limit = UINT64_MAX;
    std::string job;
};

struct JobEnd {
    void serialize(auto& archive) { archive(error, passed_limit, phases); }

    std::optional<Diagnostic> error;
    std::string passed_limit;      // the process then ends
    std::vector<PhaseTime> phases; // their starts are counted back from now
};

/// A reply, a warning, or the end.
using Event = std::variant<std::string, Diagnostic, JobEnd>;

/// On the pipes, each request and event follows its length.
std::string length_of(std::string_view bytes) {
    const uint64_t length = bytes.size();
    return {reinterpret_cast<const char*>(&length), sizeof length};
}

std::optional<Event> take_event(std::string& bytes) {
    uint64_t length = 0;
    if (bytes.size() < sizeof length) return std::nullopt;
    std::memcpy(&length, bytes.data(), sizeof length);
    if (length > bytes.size() - sizeof length) return std::nullopt;
    auto event = from_bytes<Event>(bytes.substr(sizeof length, length));
    bytes.erase(0, sizeof length + length);
    return event;
}

std::optional<Request> read_request() {
    uint64_t length = 0;
    if (std::fread(&length, sizeof length, 1, stdin) != 1) return std::nullopt;
    std::string bytes(length, '\0');
    if (std::fread(bytes.data(), 1, length, stdin) != length) return std::nullopt;
    return from_bytes<Request>(std::move(bytes));
}

/// The worker's side.
struct Server {
    void send(const Event& event) {
        const std::string bytes = to_bytes(event);
        const std::string length = length_of(bytes);
        const std::scoped_lock lock(sending);
        for (const std::string_view part : std::initializer_list<std::string_view>{length, bytes})
            if (std::fwrite(part.data(), 1, part.size(), events) != part.size()) std::_Exit(EXIT_FAILURE);
        if (std::fflush(events) != 0) std::_Exit(EXIT_FAILURE);
    }

    /// A limit on address space would instead show as a crash in whichever library allocated last, and would count
    /// what drivers and sanitizers merely reserve.
    [[noreturn]] void watch() {
        for (;; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
            const std::scoped_lock lock(limits);
            const bool is_late = deadline && seconds_since_start() > deadline->first;
            if (!is_late && (memory_limit == UINT64_MAX || resident_bytes() <= memory_limit)) continue;
            send(JobEnd{.passed_limit = is_late ? deadline->second
                                                : format_text("took more than {} MiB of memory", memory_limit >> 20)});
            std::_Exit(EXIT_FAILURE);
        }
    }

    void limit_memory(uint64_t bytes) {
        const std::scoped_lock lock(limits);
        memory_limit = bytes;
    }

    void answer(Request request, std::span<const JobType> types) {
        JobEnd end;
        limit_memory(request.memory_limit);
        try {
            const auto type = std::ranges::find(types, request.type, &JobType::name);
            if (type == types.end()) throw std::logic_error("the worker has no job named " + request.type);
            type->serve(std::move(request.job), [this](std::string reply) { send(std::move(reply)); });
        } catch (const std::exception& exception) {
            end.error = diagnostic_of(exception);
        } catch (const Interrupted&) {
            std::_Exit(EXIT_FAILURE);
        }
        limit_memory(UINT64_MAX);
        end.phases = take_phase_times();
        for (PhaseTime& phase : end.phases) phase.first_start -= seconds_since_start();
        send(end);
    }

    std::FILE* events = take_standard_streams();
    std::mutex sending;
    std::mutex limits;
    uint64_t memory_limit = UINT64_MAX;
    std::optional<std::pair<double, std::string>> deadline; // and what to say once it has passed
};

bool can_serve = false;
Server* server = nullptr; // in a worker

/// Has glibc ask for huge pages for large blocks, which spares a fifth of a large FBX file's time. It is read only as
/// a process starts. Its spelling tells it from a user's own.
constexpr const char* heap_variable = "GLIBC_TUNABLES";
constexpr std::string_view huge_pages = "glibc.malloc.hugetlb=0x1";

std::optional<Path> worker_program() {
    if (const auto chosen = environment_variable("FRAMEPROOF_WORKER"))
        return chosen->empty() ? std::nullopt : std::optional(utf8_path(*chosen));
    return can_serve ? std::optional(program_path()) : std::nullopt;
}

std::string describe_crash(const ProcessResult& result) {
    constexpr size_t most_quoted = 2000;
    std::string_view errors = trim(result.errors);
    errors.remove_prefix(errors.size() - std::min(errors.size(), most_quoted));
    return format_text("crashed: its process {}{}{}", result.ending, errors.empty() ? "" : "\n", errors);
}

} // namespace

WorkerDeadline::WorkerDeadline(double seconds, std::string_view activity) {
    if (!server) return;
    const std::scoped_lock lock(server->limits);
    server->deadline = {seconds_since_start() + seconds, format_text("took more than {} s {}", seconds, activity)};
}

WorkerDeadline::~WorkerDeadline() {
    if (!server) return;
    const std::scoped_lock lock(server->limits);
    server->deadline.reset();
}

Worker::Worker() = default;
Worker::~Worker() = default;

void Worker::run(const JobType& type, std::string request, const ReplySink& on_reply, const WorkerLimits& limits) {
    // Held here until it has answered, so that any exception stops it.
    std::unique_ptr<ChildProcess> process = std::move(process_);
    if (!process) {
        const std::optional<Path> program = worker_program();
        if (!program) return type.serve(std::move(request), on_reply);
        ProcessRequest start{.program = *program,
                             .arguments = {std::string(worker_flag), std::string(version)},
                             .kept_output = SIZE_MAX};
        if (system_name() == "linux" && !environment_variable(heap_variable))
            start.environment.emplace_back(heap_variable, huge_pages);
        process = std::make_unique<ChildProcess>(std::move(start), ChildProcess::Input::piped);
    }
    const std::string bytes = to_bytes(Request{std::string(type.name), limits.memory_bytes, std::move(request)});
    process->write(length_of(bytes) + bytes);

    std::optional<JobEnd> end;
    const auto take_events = [&] {
        for (std::optional<Event> event; !end && (event = take_event(process->result.output));) {
            if (auto* reply = std::get_if<std::string>(&*event)) on_reply(std::move(*reply));
            if (const auto* warning = std::get_if<Diagnostic>(&*event)) relay(*warning);
            if (auto* last = std::get_if<JobEnd>(&*event)) end = std::move(*last);
        }
        return end.has_value();
    };
    if (process->wait(limits.seconds, take_events) == ChildProcess::Wait::timed_out)
        throw WorkerFailure(format_text("took more than {} s", limits.seconds));
    if (!take_events()) throw WorkerFailure(describe_crash(process->result), true);
    if (!end->passed_limit.empty()) throw WorkerFailure(end->passed_limit);
    std::fputs(std::exchange(process->result.errors, {}).c_str(), stderr); // such as a driver's log
    process_ = std::move(process);

    for (PhaseTime& phase : end->phases) {
        phase.first_start += seconds_since_start();
        add_phase_time(phase);
    }
    if (end->error) throw_error(*end->error);
}

bool Worker::is_available() {
    return worker_program().has_value();
}

void Worker::stop() {
    process_.reset();
}

void serve_if_worker(int argc, char** argv, std::span<const JobType> jobs) {
    can_serve = true;
    if (argc != 3 || argv[1] != worker_flag) return;
    if (argv[2] != std::string(version)) {
        std::fputs(format_text("the worker is version {}, and its caller {}\n", version, argv[2]).c_str(), stderr);
        std::_Exit(EXIT_FAILURE);
    }
#ifndef _WIN32
    if (environment_variable(heap_variable) == huge_pages) unsetenv(heap_variable); // it is not for users' programs
#endif
    Server own;
    server = &own;
    set_diagnostic_handler([&](const Diagnostic& warning) { own.send(warning); });
    std::thread([&] { own.watch(); }).detach();
    while (std::optional<Request> request = read_request()) own.answer(std::move(*request), jobs);
    std::_Exit(EXIT_SUCCESS);
}

} // namespace os
} // namespace frameproof
