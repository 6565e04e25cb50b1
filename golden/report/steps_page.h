#pragma once

#include "renderer/core/files.h"

#include <span>

namespace frameproof {

/// A target or a buffer, as a pass left it.
struct PageStep {
    std::string pass;
    std::string resource;
    int mip = 0;
    std::string format;
    Path file; // relative to the page, and encoded as a golden is
    bool is_buffer = false;
    int previous = -1; // the earlier step that wrote the same resource and mip, if any
};

/// A page, to be written into that folder, that shows the steps in order in the report's viewer. It reads their files,
/// and holds as much of them as fits in 48 MB. Throws InputError.
std::string steps_page(std::string_view title, const Path& folder, std::span<const PageStep> steps);

} // namespace frameproof
