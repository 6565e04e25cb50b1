// A Windows program that runs under Wine, so that Microsoft's compilers can serve frameproof on Linux.
// Usage: frameproof-hlsl fxc|dxc LIBRARY. compiler_call.h describes what passes through its stdin and stdout.
#include "renderer/core/limits.h"
#include "renderer/d3d/compiler_call.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// After windows.h.
#include <psapi.h>

#include <iostream>
#include <stdexcept>

namespace frameproof::d3d {
namespace {

DWORD WINAPI watch_memory(void* /*unused*/) {
    PROCESS_MEMORY_COUNTERS used{};
    while (!GetProcessMemoryInfo(GetCurrentProcess(), &used, sizeof used) ||
           used.WorkingSetSize <= limits::compile_memory_bytes)
        Sleep(100);
    return TerminateProcess(GetCurrentProcess(), host_out_of_memory);
}

/// In place of Wine's debugger.
LONG WINAPI report_crash(EXCEPTION_POINTERS* crash) {
    std::cerr << "exception 0x" << std::hex << crash->ExceptionRecord->ExceptionCode << '\n';
    return TerminateProcess(GetCurrentProcess(), 1);
}

void send(const auto& value) {
    cereal::BinaryOutputArchive{std::cout}(value);
    std::cout.flush();
}

template <class Value>
Value receive() {
    if (std::cin.peek() == EOF) ExitProcess(0);
    Value value;
    cereal::BinaryInputArchive{std::cin}(value);
    return value;
}

[[noreturn]] void serve(CompilerKind kind, const wchar_t* path) {
    HMODULE library = LoadLibraryExW(path, nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!library) throw std::runtime_error("Wine gives error " + std::to_string(GetLastError()) + "; is it for x64?");
    void* function = reinterpret_cast<void*>(GetProcAddress(library, exported_function(kind)));
    if (!function) throw std::runtime_error(std::string("it has no function ") + exported_function(kind));
    send(ask_version(kind, function));
    const auto include = [](const IncludeQuery& query) {
        send(HostReply(query));
        return receive<std::optional<std::string>>();
    };
    for (;;) send(HostReply(call_compiler(kind, function, receive<CompilerCall>(), include)));
}

} // namespace
} // namespace frameproof::d3d

int wmain(int argc, wchar_t** argv) try {
    using namespace frameproof::d3d;
    if (argc != 3) throw std::runtime_error("this is a part of frameproof, which starts it");
    for (const int stream : {0, 1, 2}) _setmode(stream, _O_BINARY);
    SetUnhandledExceptionFilter(report_crash);
    CreateThread(nullptr, 0, watch_memory, nullptr, 0, nullptr);
    serve(argv[1] == std::wstring_view(L"fxc") ? CompilerKind::fxc : CompilerKind::dxc, argv[2]);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
