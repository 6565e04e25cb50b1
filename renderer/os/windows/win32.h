#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include "renderer/core/files.h"

#include <windows.h>

#include <memory>
#include <string>

namespace frameproof::os {

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using UniqueHandle = std::unique_ptr<void, HandleCloser>;

/// Between UTF-8 and UTF-16.
std::wstring to_wide(std::string_view utf8);
std::string from_wide(std::wstring_view wide);

/// Throws std::system_error with GetLastError() when the call named `function` has failed.
void check_win32(bool succeeded, const char* function);

/// Arguments of these characters alone need no quotes, for a program or a shell.
inline constexpr std::string_view plain_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:\\";

inline constexpr DWORD longest_path = 32768;

/// As Windows reads it, with no dots or spaces at its end. MinGW's absolute() would put \\host\share on a drive.
Path full_path(const Path& path);

/// The full path of a program or library, whose name may lack `extension`. A bare name is looked for in `folder`, and
/// then on PATH. Windows's own search would also take any such file in our working folder.
Path find_module(const Path& name, const char* extension, const Path& folder);

/// A version that is packed as four 16-bit numbers, such as "31.0.15.3623".
std::string dotted_version(uint64_t packed);
/// The same from a DLL's version resource, or "unknown" when it has none.
std::string library_version(const wchar_t* library);

} // namespace frameproof::os
