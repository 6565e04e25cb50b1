#pragma once

#include "renderer/core/files.h"

namespace frameproof::os {

/// "NAME.dll" or "libNAME.so".
Path shared_library_name(std::string_view name);

/// Loads a library for good, and returns one of its functions. A bare name is looked for on the system's library path.
/// Throws InputError with the system's reason.
void* load_function(const Path& library, const char* function);

} // namespace frameproof::os
