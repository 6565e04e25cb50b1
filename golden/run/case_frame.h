#pragma once

#include "golden/run/check.h"
#include "renderer/renderer.h"

namespace frameproof {

/// Whether the case's picture is checked. A scene that draws nothing needs no golden of its background, unless it has
/// one, or the case checks nothing else.
bool checks_picture(const Case& item, const Input& input, const std::vector<PassInfo>& passes, bool golden_exists);

/// Warns of each output that no pass writes, and when nothing that the input's passes write reaches a check.
void warn_of_unchecked_passes(const Case& item, const Input& input, const std::vector<PassInfo>& passes,
                              bool with_picture);

/// The 8-bit picture stays in the frame's readback heap.
CaseValues values_of(Frame& frame, const Settings& settings, const std::vector<PassInfo>& passes, bool with_picture);

} // namespace frameproof
