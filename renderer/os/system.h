#pragma once

#include "renderer/core/files.h"
#include "renderer/core/timer.h"

#include <memory>
#include <vector>

namespace frameproof::os {

/// Makes the process behave alike everywhere: stdout is binary, a closed pipe is a write error, and Ctrl-C,
/// SIGTERM and SIGHUP are request_interrupt(). Returns the arguments after the program's name, in UTF-8.
std::vector<std::string> start_program(int argc, char** argv);

/// Ends the process with no clean-up but that of start_program().
[[noreturn]] void exit_at_once(int code);

/// QueryPerformanceCounter on Windows, the monotonic clock on Linux.
Counter performance_counter();

uint64_t physical_memory_bytes();

bool stderr_is_terminal();
bool stdout_is_terminal();

Path program_path();
std::string_view system_name();
std::optional<std::string> environment_variable(const char* name);

/// FRAMEPROOF_CACHE, or a folder in the user's cache. None when that variable is empty or there is no home.
std::optional<Path> cache_folder();

/// One argument, as the user would type it in this system's shell.
std::string shell_quote(std::string_view argument);

/// "NAME.dll" or "libNAME.so".
Path shared_library_name(std::string_view name);

/// Loads a library for good, and returns one of its functions. A bare name is looked for on the system's library path.
/// Throws InputError with the system's reason.
void* load_function(const Path& library, const char* function);

/// Keeps other callers away from an existing folder until the result is destroyed, or this process ends in any way.
/// Null when one of them holds it. A file system without locks lets everyone in.
std::shared_ptr<void> try_lock_folder(const Path& folder);

} // namespace frameproof::os
