#pragma once

#include "renderer/image/number_array.h"

namespace frameproof {

/// The bytes of a 16-bit PNG, from RGBA in unorm16. It has no alpha channel when every pixel is opaque.
std::string encode_png16(const NumberArray& picture);

} // namespace frameproof
