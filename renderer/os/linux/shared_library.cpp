#include "renderer/os/shared_library.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"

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

} // namespace frameproof::os
