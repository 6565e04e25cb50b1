#pragma once

#include "renderer/core/files.h"

namespace frameproof {

/// Whether an output is written to where it is, not replaced: a pipe, a device, or a descriptor of this process such
/// as /dev/stdout, even when that is redirected to a file.
bool is_stream(const Path& path);

/// Returns the cause of a failure. Throws Interrupted, also while it waits for a pipe's reader.
[[nodiscard]] std::optional<std::string> write_stream(const Path& path, std::string_view bytes);

} // namespace frameproof
