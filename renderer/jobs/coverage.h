#pragma once

#include "renderer/jobs/drawing.h"

namespace frameproof {

/// Each of the input's own passes, with each resource that it writes and that leads to no output, nor to the picture.
std::vector<std::pair<std::string, std::string>> unchecked_writes(const Drawing& drawing, bool with_picture);

} // namespace frameproof
