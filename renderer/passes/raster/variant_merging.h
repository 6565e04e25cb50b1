#pragma once

#include "renderer/passes/raster/material_variant.h"

namespace frameproof {

/// Gives one pixel shader to the variants that take the same samples, and differ only in the maps that those feed and
/// in having a clear coat. It draws the same pixels as each of theirs, a little more slowly, and is compiled once.
void merge_variants(std::span<MaterialVariant> variants);

} // namespace frameproof
