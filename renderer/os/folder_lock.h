#pragma once

#include "renderer/core/files.h"

#include <memory>

namespace frameproof::os {

/// Keeps other callers away from an existing folder until the result is destroyed, or this process ends in any way.
/// Null when one of them holds it. A file system without locks lets everyone in.
std::shared_ptr<void> try_lock_folder(const Path& folder);

} // namespace frameproof::os
