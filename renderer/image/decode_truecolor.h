#pragma once

#include "renderer/image/image.h"
#include "renderer/image/png_chunks.h"

namespace frameproof {

/// The quick way through the PNGs that renderers write: 8-bit RGB or RGBA, not interlaced. Gives nothing for any other
/// kind, for damaged data, or in a build without libdeflate. `size` is the header's, already checked against limits.
std::optional<Image> decode_truecolor_png(const std::vector<PngChunk>& chunks, Size size);

} // namespace frameproof
