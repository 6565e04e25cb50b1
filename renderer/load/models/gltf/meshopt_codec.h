#pragma once

#include <cstdint>
#include <span>
#include <string_view>

/// The bitstream of KHR_meshopt_compression, of which EXT_meshopt_compression's is a part. Distributions' copies of
/// meshoptimizer are too old for its version 1 and its colour filter.
namespace frameproof::gltf::meshopt {

/// Each fills `out` with elements of `stride` bytes. A damaged stream throws InputError, with the cause alone.

/// `stride` is a multiple of 4, up to 256.
void decode_attributes(std::span<char> out, size_t stride, std::string_view bytes);
/// For these two, `stride` is 2 or 4.
void decode_triangles(std::span<char> out, size_t stride, std::string_view bytes);
void decode_indices(std::span<char> out, size_t stride, std::string_view bytes);

enum class Filter : uint8_t { none, octahedral, quaternion, exponential, color };

/// `stride` is 4 or 8 for the octahedral and colour filters, and 8 for quaternions.
void undo_filter(Filter filter, std::span<char> elements, size_t stride);

} // namespace frameproof::gltf::meshopt
