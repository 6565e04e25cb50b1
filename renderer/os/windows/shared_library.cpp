#include "renderer/os/shared_library.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/os/windows/win32.h"

#include <system_error>

namespace frameproof::os {

Path shared_library_name(std::string_view name) {
    return utf8_path(format_text("{}.dll", name));
}

void* load_function(const Path& library, const char* function) {
    // With the flag, the libraries that it needs are looked for beside it.
    HMODULE module = library.has_parent_path() ? LoadLibraryExW(absolute(library).make_preferred().c_str(), nullptr,
                                                                LOAD_WITH_ALTERED_SEARCH_PATH)
                                               : LoadLibraryW(library.c_str());
    const FARPROC address = module ? GetProcAddress(module, function) : nullptr;
    if (!address) {
        const std::string reason = std::system_category().message(static_cast<int>(GetLastError()));
        throw InputError(to_utf8(library), reason);
    }
    return reinterpret_cast<void*>(address);
}

} // namespace frameproof::os
