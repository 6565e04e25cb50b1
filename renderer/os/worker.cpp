#include "renderer/os/worker.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/os/child_process.h"
#include "renderer/os/system.h"
#include "version.h"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <thread>
#include <utility>

// A request is {job, memory limit, payload}. A reply is {error, payload, timings, warnings...}.
namespace frameproof::os {
namespace {

constexpr std::string_view worker_flag = "--internal-worker";
constexpr int out_of_memory_exit_code = 97;
constexpr size_t length_bytes = sizeof(uint64_t);

bool serves_jobs = false;

std::string encode_length(uint64_t length) {
    return {reinterpret_cast<const char*>(&length), length_bytes};
}

/// Removes a length and that many bytes from the front.
std::optional<std::string_view> take_part(std::string_view& bytes) {
    uint64_t length = 0;
    if (bytes.size() < length_bytes) return std::nullopt;
    std::memcpy(&length, bytes.data(), length_bytes);
    if (length > bytes.size() - length_bytes) return std::nullopt;
    const std::string_view part = bytes.substr(length_bytes, length);
    bytes.remove_prefix(length_bytes + length);
    return part;
}

std::optional<Path> worker_program() {
    if (const auto chosen = environment_variable("FRAMEPROOF_WORKER"))
        return chosen->empty() ? std::nullopt : std::optional(utf8_path(*chosen));
    return serves_jobs ? std::optional(program_path()) : std::nullopt;
}

/// Ends the process when it passes a limit. A limit on address space would instead show as a crash in whichever
/// library allocated last, and would count what drivers and sanitizers merely reserve.
class MemoryWatchdog {
public:
    explicit MemoryWatchdog(uint64_t limit) : thread_([this, limit] { watch(limit); }) {}
    MemoryWatchdog(const MemoryWatchdog&) = delete;
    MemoryWatchdog& operator=(const MemoryWatchdog&) = delete;
    ~MemoryWatchdog() {
        {
            const std::scoped_lock lock(mutex_);
            finished_ = true;
        }
        changed_.notify_one();
        thread_.join();
    }

private:
    void watch(uint64_t limit) {
        std::unique_lock lock(mutex_);
        while (!changed_.wait_for(lock, std::chrono::milliseconds(10), [this] { return finished_; }))
            if (resident_bytes() > limit) std::_Exit(out_of_memory_exit_code);
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    bool finished_ = false;
    std::thread thread_;
};

std::optional<Message> read_request() {
    uint64_t length = 0;
    if (std::fread(&length, length_bytes, 1, stdin) != 1) return std::nullopt;
    std::string bytes(length, '\0');
    if (std::fread(bytes.data(), 1, length, stdin) != length) return std::nullopt;
    return decode_message(encode_length(length) + bytes);
}

/// The phases of the job that has just ended, with their starts counted back from now.
std::string encode_phases() {
    Message fields;
    for (const PhaseTime& phase : take_phase_times())
        fields.insert(fields.end(), {phase.name, format_text("{}", seconds_since_start() - phase.first_start),
                                     format_text("{}", phase.total), std::to_string(phase.count)});
    return encode_message(fields);
}

void add_phases(const Message& fields) {
    for (size_t at = 0; at + 3 < fields.size(); at += 4)
        add_phase_time({fields[at], seconds_since_start() - parse_number(fields[at + 1]).value_or(0),
                        parse_number(fields[at + 2]).value_or(0), std::stoull(fields[at + 3])});
}

std::string encode_diagnostic(const Diagnostic& one) {
    return encode_message(
        {std::to_string(static_cast<int>(one.kind)), one.place, one.cause, std::to_string(static_cast<int>(one.code))});
}

Diagnostic decode_diagnostic(std::string_view bytes) {
    const Message parts = decode_message(bytes).value();
    return {static_cast<DiagnosticKind>(std::stoi(parts.at(0))), parts.at(1), parts.at(2),
            static_cast<ExitCode>(std::stoi(parts.at(3)))};
}

Message answer(const Message& request, std::span<const WorkerJob> jobs) {
    Message reply{"", "", ""};
    const DiagnosticHandler previous =
        set_diagnostic_handler([&](const Diagnostic& one) { reply.push_back(encode_diagnostic(one)); });
    try {
        const auto job = std::ranges::find(jobs, request.at(0), &WorkerJob::name);
        if (job == jobs.end()) throw std::logic_error("the worker has no job named " + request[0]);
        std::optional<MemoryWatchdog> watchdog;
        if (const uint64_t limit = std::stoull(request.at(1)); limit != UINT64_MAX) watchdog.emplace(limit);
        std::string payload = encode_message(job->run(decode_message(request.at(2)).value()));
        reply[1] = std::move(payload);
    } catch (const std::exception& exception) {
        reply[0] = encode_diagnostic(diagnostic_of(exception));
    } catch (const Interrupted&) {
        std::_Exit(EXIT_FAILURE);
    }
    set_diagnostic_handler(previous);
    reply[2] = encode_phases();
    return reply;
}

std::string describe_failure(const ProcessResult& result, const WorkerLimits& limits) {
    if (result.timed_out) return format_text("took more than {} s", limits.seconds);
    if (result.exit_code == out_of_memory_exit_code)
        return format_text("took more than {} MiB of memory", limits.memory_bytes >> 20);
    constexpr size_t most_quoted = 2000;
    std::string_view last_words = trim(result.errors);
    last_words.remove_prefix(last_words.size() - std::min(last_words.size(), most_quoted));
    return format_text("crashed: its process {}{}{}", result.ending, last_words.empty() ? "" : "\n", last_words);
}

} // namespace

std::string encode_message(const Message& message) {
    uint64_t length = 0;
    for (const std::string& part : message) length += length_bytes + part.size();
    std::string bytes = encode_length(length);
    bytes.reserve(length_bytes + length);
    for (const std::string& part : message) bytes.append(encode_length(part.size())).append(part);
    return bytes;
}

std::optional<Message> decode_message(std::string_view bytes) {
    std::optional<std::string_view> parts = take_part(bytes);
    if (!parts || !bytes.empty()) return std::nullopt;
    Message message;
    while (const auto part = take_part(*parts)) message.emplace_back(*part);
    return parts->empty() ? std::optional(std::move(message)) : std::nullopt;
}

Worker::Worker() = default;
Worker::~Worker() = default;

Message Worker::run(const WorkerJob& job, const Message& request, const WorkerLimits& limits) {
    // Held here until it has answered, so that any exception stops it.
    std::unique_ptr<ChildProcess> process = std::move(process_);
    if (!process) {
        const std::optional<Path> program = worker_program();
        if (!program) return job.run(request);
        process =
            std::make_unique<ChildProcess>(ProcessRequest{.program = *program,
                                                          .arguments = {std::string(worker_flag), std::string(version)},
                                                          .kept_output = SIZE_MAX},
                                           ChildProcess::Input::piped);
    }
    process->write(
        encode_message({std::string(job.name), std::to_string(limits.memory_bytes), encode_message(request)}));
    std::optional<Message> reply;
    const auto has_replied = [&] { return (reply = decode_message(process->result.output)).has_value(); };
    if (process->wait(limits.seconds, has_replied) != ChildProcess::Wait::done)
        throw WorkerFailure(describe_failure(process->result, limits));
    std::fputs(process->result.errors.c_str(), stderr); // such as a driver's log
    process->result = {};
    process_ = std::move(process);

    add_phases(decode_message(reply->at(2)).value());
    for (const std::string_view warning : std::span(*reply).subspan(3)) relay(decode_diagnostic(warning));
    if (!reply->at(0).empty()) throw_error(decode_diagnostic(reply->at(0)));
    return decode_message(reply->at(1)).value();
}

bool Worker::is_available() {
    return worker_program().has_value();
}

void Worker::stop() {
    process_.reset();
}

void serve_if_worker(int argc, char** argv, std::span<const WorkerJob> jobs) {
    serves_jobs = true;
    if (argc != 3 || argv[1] != worker_flag) return;
    if (argv[2] != std::string(version)) {
        std::fputs(format_text("the worker is version {}, and its caller {}\n", version, argv[2]).c_str(), stderr);
        std::_Exit(EXIT_FAILURE);
    }
    std::FILE* replies = take_standard_streams();
    while (const std::optional<Message> request = read_request()) {
        const std::string reply = encode_message(answer(*request, jobs));
        if (std::fwrite(reply.data(), 1, reply.size(), replies) != reply.size() || std::fflush(replies) != 0) break;
    }
    std::_Exit(EXIT_SUCCESS);
}

} // namespace frameproof::os
