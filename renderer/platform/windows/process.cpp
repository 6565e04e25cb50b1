#include "renderer/platform/process.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/platform/windows/win32.h"

#include <array>
#include <map>

namespace frameproof::platform {
namespace {

/// A temporary file for a child's output. Unlike a pipe, it never fills up and blocks the child.
class Capture {
public:
    Capture() {
        std::array<wchar_t, MAX_PATH> path{};
        check_win32(GetTempFileNameW(std::filesystem::temp_directory_path().c_str(), L"fp", 0, path.data()) != 0,
                    "GetTempFileNameW");
        SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};
        HANDLE file = CreateFileW(path.data(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_DELETE, &inheritable,
                                  CREATE_ALWAYS, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
        check_win32(file != INVALID_HANDLE_VALUE, "CreateFileW");
        file_.reset(file);
    }

    [[nodiscard]] HANDLE handle() const { return file_.get(); }
    [[nodiscard]] std::string contents() const {
        std::string bytes;
        std::array<char, 4096> block{};
        SetFilePointer(handle(), 0, nullptr, FILE_BEGIN);
        for (DWORD count = 0; ReadFile(handle(), block.data(), DWORD{sizeof block}, &count, nullptr) && count > 0;)
            bytes.append(block.data(), count);
        return bytes;
    }

private:
    UniqueHandle file_;
};

/// Start-up information that lets a child inherit its two outputs and nothing else, whatever other threads open.
class Startup {
public:
    Startup(HANDLE output, HANDLE errors) : handles_{output, errors} {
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
        info_.StartupInfo.hStdOutput = output;
        info_.StartupInfo.hStdError = errors;
    }
    Startup(const Startup&) = delete;
    Startup& operator=(const Startup&) = delete;
    ~Startup() { DeleteProcThreadAttributeList(info_.lpAttributeList); }

    STARTUPINFOW* get() { return &info_.StartupInfo; }

private:
    std::array<HANDLE, 2> handles_;
    std::vector<std::byte> attributes_;
    STARTUPINFOEXW info_{};
};

/// Null when we have no stderr.
UniqueHandle inheritable_stderr() {
    HANDLE copy = nullptr;
    const bool copied = DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_ERROR_HANDLE), GetCurrentProcess(), &copy,
                                        0, TRUE, DUPLICATE_SAME_ACCESS) != 0;
    return UniqueHandle(copied ? copy : nullptr);
}

/// The inverse of CommandLineToArgvW, for which backslashes are special only before a quote.
std::wstring command_line(const ProcessRequest& request) {
    std::wstring line = L'"' + Path(request.program).make_preferred().native() + L'"';
    for (const std::string& argument : request.arguments) {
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

[[noreturn]] void refuse_program(const Path& program, std::string_view cause) {
    throw InputError(format_text("{}: cannot run it: {}", to_utf8(program), cause));
}

} // namespace

ProcessResult run_process(const ProcessRequest& request) {
    const std::string extension = lower_extension(request.program);
    if (extension == ".bat" || extension == ".cmd")
        refuse_program(request.program, "a batch file would take its arguments for commands");

    const Capture output;
    const Capture errors;
    const UniqueHandle shared_errors = request.capture_errors ? nullptr : inheritable_stderr();
    Startup startup(output.handle(), shared_errors ? shared_errors.get() : errors.handle());
    std::wstring line = command_line(request);
    std::wstring environment = environment_block(request);
    PROCESS_INFORMATION child{};
    if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                        CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT, environment.data(), nullptr,
                        startup.get(), &child))
        refuse_program(request.program, std::system_category().message(static_cast<int>(GetLastError())));
    const UniqueHandle process(child.hProcess);
    const UniqueHandle thread(child.hThread);

    // The child shares our console, so Ctrl-C reaches it too.
    DWORD code = 0;
    check_win32(WaitForSingleObject(process.get(), INFINITE) == WAIT_OBJECT_0 &&
                    GetExitCodeProcess(process.get(), &code),
                "GetExitCodeProcess");
    throw_if_interrupted();
    return {static_cast<int>(code), output.contents(), errors.contents()};
}

} // namespace frameproof::platform
