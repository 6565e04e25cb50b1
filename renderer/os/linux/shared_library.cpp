#include "renderer/os/shared_library.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/utf8.h"

#include <dlfcn.h>

namespace frameproof::os {

Path shared_library_name(std::string_view name) {
    return format_text("lib{}.so", name);
}

void* load_function(const Path& library, const char* function) {
    // Locally, since the software device has an LLVM of its own.
    void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* address = handle ? dlsym(handle, function) : nullptr;
    if (!address) throw InputError(dlerror());
    return address;
}

// A path converts char32_t as Unicode, and wchar_t by the locale.
std::wstring to_wide(std::string_view utf8) {
    const std::u32string wide = utf8_path(to_valid_utf8(utf8)).u32string();
    return {wide.begin(), wide.end()};
}

std::string from_wide(std::wstring_view wide) {
    return Path(std::u32string(wide.begin(), wide.end())).native();
}

} // namespace frameproof::os
