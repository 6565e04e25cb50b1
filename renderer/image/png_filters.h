#pragma once

#include <cstddef>
#include <cstdint>

namespace frameproof {

/// In these, `row` is a row's filter byte and then its data, and `above` is the row before it, already unfiltered.
/// They return false for a filter that PNG does not define.

/// Unfilters `size` bytes in place. `step` is the bytes of a pixel, rounded up.
bool unfilter_png_row(uint8_t* row, const uint8_t* above, size_t size, size_t step);

/// Unfilters 8-bit RGB or RGBA into RGBA, a pixel at a time, which is several times as fast. `above` is RGBA too, and
/// one readable byte must follow the row.
bool unfilter_png_row_to_rgba(const uint8_t* row, const uint8_t* above, uint8_t* out, size_t width, bool has_alpha);

} // namespace frameproof
