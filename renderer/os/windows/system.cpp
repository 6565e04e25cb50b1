#include "renderer/os/system.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/text.h"
#include "renderer/os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace frameproof::os {
namespace {

// The code page belongs to the console, which outlives us. So every way out restores it.
const UINT original_code_page = GetConsoleOutputCP();

void restore_code_page() {
    SetConsoleOutputCP(original_code_page);
}

BOOL WINAPI on_console_event(DWORD event) {
    static std::atomic<bool> seen;
    if ((event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && !seen.exchange(true)) {
        request_interrupt();
        return TRUE;
    }
    // A second Ctrl-C goes to the default handler, which ends the process at once.
    restore_code_page();
    return FALSE;
}

/// _isatty would also say yes to NUL.
bool is_console(DWORD stream) {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(stream), &mode) != 0;
}

} // namespace

std::vector<std::string> start_program(int /*argc*/, char** /*argv*/) {
    SetConsoleOutputCP(CP_UTF8);
    std::atexit(restore_code_page);
    for (FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
    SetConsoleCtrlHandler(on_console_event, TRUE);
    // Nobody is there to dismiss a dialog box.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);

    // argv is in the ANSI code page, which has already lost the characters that it cannot spell.
    int count = 0;
    const std::unique_ptr<wchar_t*, decltype(&LocalFree)> words(CommandLineToArgvW(GetCommandLineW(), &count),
                                                                LocalFree);
    check_win32(words != nullptr, "CommandLineToArgvW");
    std::vector<std::string> arguments;
    for (int index = 1; index < count; ++index) arguments.push_back(from_wide(words.get()[index]));
    return arguments;
}

void exit_at_once(int code) {
    std::fflush(stderr); // which Windows's older runtime buffers when it is no console
    restore_code_page();
    // _Exit would let each DLL clean up, and a driver may then wait for a thread that has just been ended.
    TerminateProcess(GetCurrentProcess(), static_cast<UINT>(code));
    std::_Exit(code);
}

Counter performance_counter() {
    LARGE_INTEGER frequency{};
    QueryPerformanceFrequency(&frequency);
    const auto now = [] {
        LARGE_INTEGER ticks{};
        QueryPerformanceCounter(&ticks);
        return int64_t{ticks.QuadPart};
    };
    return {now, frequency.QuadPart};
}

uint64_t physical_memory_bytes() {
    MEMORYSTATUSEX status{.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
}

bool stderr_is_terminal() {
    return is_console(STD_ERROR_HANDLE);
}

bool stdout_is_terminal() {
    return is_console(STD_OUTPUT_HANDLE);
}

Path program_path() {
    std::wstring path(longest_path, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
    check_win32(!path.empty(), "GetModuleFileNameW");
    return path;
}

std::string_view system_name() {
    return "windows";
}

std::optional<std::string> environment_variable(const char* name) {
    const std::wstring wide_name = to_wide(name);
    const DWORD size = GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0);
    if (size == 0) return std::nullopt;
    std::wstring value(size, L'\0');
    value.resize(GetEnvironmentVariableW(wide_name.c_str(), value.data(), size));
    return from_wide(value);
}

std::optional<Path> cache_folder() {
    if (const auto chosen = environment_variable("FRAMEPROOF_CACHE"))
        return chosen->empty() ? std::nullopt : std::optional(utf8_path(*chosen));
    const Path local = utf8_path(environment_variable("LOCALAPPDATA").value_or(""));
    return local.is_absolute() ? std::optional(local / "frameproof" / "cache") : std::nullopt;
}

std::string shell_quote(std::string_view argument) {
    constexpr std::string_view typographic = "\xE2\x80"; // begins the curly quotes, which PowerShell takes for quotes
    constexpr size_t none = std::string_view::npos;
    if (!argument.empty() && argument.find_first_not_of(plain_characters) == none) return std::string(argument);
    // Double quotes serve both cmd and PowerShell, unless one of them would expand something.
    if (argument.find_first_of("\"$`%!\r\n") == none && argument.find(typographic) == none && !argument.ends_with('\\'))
        return '"' + std::string(argument) + '"';
    std::string literal(argument);
    for (const std::string quote : {"'", "\xE2\x80\x98", "\xE2\x80\x99", "\xE2\x80\x9A", "\xE2\x80\x9B"})
        literal = replace_all(literal, quote, std::string(quote).append(quote));
    return '\'' + literal + '\'';
}

Path shared_library_name(std::string_view name) {
    return utf8_path(format_text("{}.dll", name));
}

void* load_function(const Path& library, const char* function) {
    const Path file = find_module(library, ".dll", program_path().parent_path());
    // With the flag, the libraries that it needs are looked for beside it.
    HMODULE module = LoadLibraryExW(file.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
    const FARPROC address = module ? GetProcAddress(module, function) : nullptr;
    if (!address) {
        const std::string reason = std::system_category().message(static_cast<int>(GetLastError()));
        throw InputError(to_utf8(library), reason);
    }
    return reinterpret_cast<void*>(address);
}

std::shared_ptr<void> try_lock_folder(const Path& folder) {
    HANDLE file = CreateFileW((folder / ".frameproof.lock").c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                              FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
    if (file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION) return nullptr;
    return std::make_shared<UniqueHandle>(file == INVALID_HANDLE_VALUE ? nullptr : file);
}

} // namespace frameproof::os
