#pragma once

#include "renderer/core/files.h"

namespace frameproof {

/// Finds a file or folder whatever the letter case, as Windows does, and returns its path as the disk spells it. An
/// exact match wins. Throws InputError when several names match and none exactly.
std::optional<Path> find_in_any_case(const Path& path);

} // namespace frameproof
