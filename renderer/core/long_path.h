#pragma once

#include "renderer/core/files.h"

namespace frameproof {

/// Windows says that a path which is too long for it does not exist. This is what to add to such a failure, or empty.
inline std::string long_path_advice([[maybe_unused]] const Path& path) {
#ifdef _WIN32
    constexpr size_t safe_length = 210; // MAX_PATH, less the name of a temporary file
    if (std::error_code ignored; absolute(path, ignored).native().size() > safe_length)
        return "; the path may be too long, since Windows allows 259 characters unless LongPathsEnabled is set";
#endif
    return "";
}

} // namespace frameproof
