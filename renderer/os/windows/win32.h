#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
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

/// A version that is packed as four 16-bit numbers, such as "31.0.15.3623".
std::string dotted_version(uint64_t packed);
/// The same from a DLL's version resource, or "unknown" when it has none.
std::string library_version(const wchar_t* library);

} // namespace frameproof::os
