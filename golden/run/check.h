#pragma once

#include "golden/run/runner.h"

namespace frameproof {

/// A case's `image` or `mask`, within the folder to which its options confine it. Throws InputError.
Image read_case_png(const Case& item, const Path& path);

/// Judges a case's picture against its expectations and its golden, and writes what the verdict calls for.
/// `result` comes with the adapter filled in. `golden` is one read ahead of time, which is used if it is the right one.
void check_picture(const Case& item, const PixelView& picture, std::optional<Golden> golden,
                   const GoldenFolder& goldens, const RunOptions& options, CaseResult& result);

} // namespace frameproof
