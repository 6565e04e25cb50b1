#pragma once

#include "renderer/platform/direct3d.h"
#include "renderer/platform/shared_library.h"

#include <memory>

namespace frameproof::platform {

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using UniqueHandle = std::unique_ptr<void, HandleCloser>;

/// Throws std::system_error with GetLastError() when the call named `function` has failed.
void check_win32(bool succeeded, const char* function);

/// A version that is packed as four 16-bit numbers, such as "31.0.15.3623".
std::string dotted_version(uint64_t packed);
/// The same from a DLL's version resource, or "unknown" when it has none.
std::string library_version(const wchar_t* library);

} // namespace frameproof::platform
