#include "renderer/os/child_process.h"

#include "renderer/core/format.h"
#include "renderer/os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <psapi.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cwchar>
#include <map>

namespace frameproof::os {
namespace {

constexpr DWORD pipe_bytes = 65536;

UniqueHandle checked_handle(HANDLE handle, const char* function) {
    check_win32(handle != nullptr && handle != INVALID_HANDLE_VALUE, function);
    return UniqueHandle(handle);
}

} // namespace

// Not in the unnamed namespace, since ChildProcess::Native has members of this type.
/// Our end of a child's stdout or stderr. It is a named pipe, since an anonymous one cannot be waited for.
class OutputPipe {
public:
    OutputPipe() = default;
    OutputPipe(const OutputPipe&) = delete;
    OutputPipe& operator=(const OutputPipe&) = delete;
    ~OutputPipe() {
        if (!reading_) return;
        // A read that is too far on to be cancelled may yet write its status, so it is waited for all the same.
        CancelIoEx(pipe_.get(), &read_);
        DWORD ignored = 0;
        GetOverlappedResult(pipe_.get(), &read_, &ignored, TRUE);
    }

    /// Returns the child's end.
    UniqueHandle open() {
        static std::atomic<unsigned> count;
        const std::wstring name = to_wide(format_text(R"(\\.\pipe\frameproof-{}-{})", GetCurrentProcessId(), ++count));
        pipe_ = checked_handle(
            CreateNamedPipeW(name.c_str(), PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                             PIPE_REJECT_REMOTE_CLIENTS, 1, 0, pipe_bytes, 0, nullptr),
            "CreateNamedPipeW");
        SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};
        UniqueHandle end = checked_handle(
            CreateFileW(name.c_str(), GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0, &inheritable, OPEN_EXISTING, 0, nullptr),
            "CreateFileW");
        begin_read();
        return end;
    }

    /// Signalled when read_block() has something to do.
    [[nodiscard]] HANDLE event() const { return event_.get(); }

    /// Appends one block, and returns whether there was one.
    bool read_block(std::string& bytes) {
        if (!reading_ || WaitForSingleObject(event(), 0) != WAIT_OBJECT_0) return false;
        DWORD count = 0;
        reading_ = GetOverlappedResult(pipe_.get(), &read_, &count, FALSE) != 0;
        ResetEvent(event());
        if (!reading_) return false;
        bytes.append(block_.data(), count);
        begin_read();
        return true;
    }

private:
    void begin_read() {
        read_ = {};
        read_.hEvent = event();
        reading_ =
            ReadFile(pipe_.get(), block_.data(), pipe_bytes, nullptr, &read_) || GetLastError() == ERROR_IO_PENDING;
        if (!reading_) ResetEvent(event());
    }

    UniqueHandle event_ = checked_handle(CreateEventW(nullptr, TRUE, FALSE, nullptr), "CreateEventW");
    UniqueHandle pipe_;
    OVERLAPPED read_{};
    std::array<char, pipe_bytes> block_{};
    bool reading_ = false;
};

namespace {

/// Its processes end when its handle closes, and so also when we are killed.
UniqueHandle create_job() {
    UniqueHandle job = checked_handle(CreateJobObjectW(nullptr, nullptr), "CreateJobObjectW");
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    check_win32(SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits) != 0,
                "SetInformationJobObject");
    return job;
}

/// Start-up information that lets a child inherit its three streams and nothing else, whatever other threads open.
class Startup {
public:
    Startup(HANDLE input, HANDLE output, HANDLE errors) : handles_{input, output, errors} {
        SIZE_T size = 0;
        InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
        attributes_.resize(size);
        info_.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes_.data());
        check_win32(InitializeProcThreadAttributeList(info_.lpAttributeList, 1, 0, &size) &&
                        UpdateProcThreadAttribute(info_.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                                  static_cast<void*>(handles_.data()), sizeof handles_, nullptr,
                                                  nullptr),
                    "UpdateProcThreadAttribute");
        info_.StartupInfo.cb = sizeof info_;
        info_.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
        info_.StartupInfo.hStdInput = input;
        info_.StartupInfo.hStdOutput = output;
        info_.StartupInfo.hStdError = errors;
    }
    Startup(const Startup&) = delete;
    Startup& operator=(const Startup&) = delete;
    ~Startup() { DeleteProcThreadAttributeList(info_.lpAttributeList); }

    STARTUPINFOW* get() { return &info_.StartupInfo; }

private:
    std::array<HANDLE, 3> handles_;
    std::vector<std::byte> attributes_;
    STARTUPINFOEXW info_{};
};

/// Null when there is no such handle.
UniqueHandle inheritable_copy(HANDLE handle) {
    HANDLE copy = nullptr;
    const bool copied =
        DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE, DUPLICATE_SAME_ACCESS) != 0;
    return UniqueHandle(copied ? copy : nullptr);
}

/// The inverse of CommandLineToArgvW, for which backslashes are special only before a quote.
std::wstring command_line(const Path& program, const std::vector<std::string>& arguments) {
    std::wstring line = L'"' + program.native() + L'"';
    for (const std::string& argument : arguments) {
        // A program that splits its own command line, as cmd and many a WinMain do, may not know an option in quotes.
        if (!argument.empty() && argument.find_first_not_of(plain_characters) == std::string::npos) {
            line += L' ' + to_wide(argument);
            continue;
        }
        line += L" \"";
        size_t backslashes = 0;
        for (const wchar_t letter : to_wide(argument)) {
            if (letter == L'"') line.append(backslashes + 1, L'\\');
            backslashes = letter == L'\\' ? backslashes + 1 : 0;
            line += letter;
        }
        line.append(backslashes, L'\\') += L'"';
    }
    return line;
}

/// Windows wants the block sorted by name, and names match in any letter case.
std::wstring environment_block(const ProcessRequest& request) {
    const auto by_name = [](const std::wstring& a, const std::wstring& b) {
        return CompareStringOrdinal(a.c_str(), -1, b.c_str(), -1, TRUE) == CSTR_LESS_THAN;
    };
    std::map<std::wstring, std::wstring, decltype(by_name)> variables;
    const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> ours(GetEnvironmentStringsW(),
                                                                            FreeEnvironmentStringsW);
    check_win32(ours != nullptr, "GetEnvironmentStringsW");
    for (const wchar_t* next = ours.get(); *next != L'\0'; next += std::wcslen(next) + 1) {
        const std::wstring entry = next;
        const size_t equals = entry.find(L'=', 1); // each drive's current folder has a name that begins with one
        variables[entry.substr(0, equals)] = entry.substr(equals + 1);
    }
    for (const auto& [name, value] : request.environment) variables[to_wide(name)] = to_wide(value);

    std::wstring block;
    for (const auto& [name, value] : variables) block.append(name).append(L"=").append(value) += L'\0';
    return block + L'\0';
}

} // namespace

struct ChildProcess::Native {
    UniqueHandle job = create_job();
    UniqueHandle process;
    UniqueHandle input;
    OutputPipe output;
    OutputPipe errors;
};

void ChildProcess::NativeDeleter::operator()(Native* native) const {
    const std::unique_ptr<Native> owned(native);
    if (native->process && TerminateJobObject(native->job.get(), EXIT_FAILURE))
        WaitForSingleObject(native->process.get(), INFINITE);
}

void ChildProcess::start(Input input) {
    const Path folder = full_path(request_.folder.empty() ? "." : request_.folder);
    const Path program = find_module(request_.program, ".exe", folder);
    if (const std::string extension = lower_extension(program); extension == ".bat" || extension == ".cmd")
        refuse("a batch file would take its arguments for commands; to allow that, put cmd /c before it");

    native_.reset(new Native);
    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
    check_win32(CreatePipe(&reading, &writing, nullptr, pipe_bytes) != 0, "CreatePipe");
    native_->input.reset(writing);
    const UniqueHandle its_input = inheritable_copy(UniqueHandle(reading).get());
    if (input == Input::empty) native_->input.reset();
    const UniqueHandle its_output = native_->output.open();
    UniqueHandle its_errors = request_.capture_errors ? nullptr : inheritable_copy(GetStdHandle(STD_ERROR_HANDLE));
    if (!its_errors) its_errors = native_->errors.open();

    Startup startup(its_input.get(), its_output.get(), its_errors.get());
    std::wstring line = command_line(program, request_.arguments);
    std::wstring environment = environment_block(request_);
    // Suspended, so that it starts nothing outside the job. In a new group, so that Ctrl-C is ours alone to handle.
    constexpr DWORD flags =
        CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
    PROCESS_INFORMATION child{};
    if (!CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, flags, environment.data(),
                        request_.folder.empty() ? nullptr : folder.c_str(), startup.get(), &child))
        refuse(std::system_category().message(static_cast<int>(GetLastError())));
    native_->process.reset(child.hProcess);
    const UniqueHandle thread(child.hThread);
    if (!AssignProcessToJobObject(native_->job.get(), child.hProcess)) {
        TerminateProcess(child.hProcess, EXIT_FAILURE);
        refuse("it cannot be put in a job object");
    }
    ResumeThread(thread.get());
}

void ChildProcess::write(std::string_view bytes) {
    for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
        const auto size = static_cast<DWORD>(std::min<size_t>(bytes.size(), pipe_bytes));
        if (!WriteFile(native_->input.get(), bytes.data(), size, &count, nullptr)) return;
    }
}

bool ChildProcess::gather(std::chrono::milliseconds time) {
    const std::array events{native_->process.get(), native_->output.event(), native_->errors.event()};
    const bool ended = WaitForMultipleObjects(DWORD{events.size()}, events.data(), FALSE,
                                              static_cast<DWORD>(time.count())) == WAIT_OBJECT_0;
    if (ended) stop();
    const bool had_output = native_->output.read_block(result.output);
    const bool had_errors = native_->errors.read_block(result.errors);
    if (!ended || had_output || had_errors) return true;

    constexpr DWORD first_error_status = 0xC0000000;
    DWORD code = 0;
    check_win32(GetExitCodeProcess(native_->process.get(), &code) != 0, "GetExitCodeProcess");
    result.exit_code = static_cast<int>(code);
    result.ending = code < first_error_status ? format_text("exited with code {}", code)
                                              : format_text("was ended by exception 0x{:08X}", code);
    return false;
}

void ChildProcess::stop() {
    TerminateJobObject(native_->job.get(), EXIT_FAILURE);
}

std::FILE* take_standard_streams() {
    const int output = _dup(_fileno(stdout));
    for (const int descriptor : {_fileno(stdin), output}) _setmode(descriptor, _O_BINARY);
    _dup2(_fileno(stderr), _fileno(stdout));
    return _fdopen(output, "wb");
}

uint64_t resident_bytes() {
    PROCESS_MEMORY_COUNTERS counters{};
    check_win32(K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters) != 0, "GetProcessMemoryInfo");
    return counters.WorkingSetSize;
}

} // namespace frameproof::os
