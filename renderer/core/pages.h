#pragma once

#include <cstddef>

namespace frameproof {

/// Asks for untouched memory to come in huge pages, where the system has them. Faulting a picture in 4 KiB at a time
/// takes longer than decoding it.
void prefer_huge_pages(void* memory, size_t bytes);

/// A vector or string of that many zeros, in such memory.
template <class Container>
Container large_zeroed(size_t count) {
    Container values;
    values.reserve(count);
    prefer_huge_pages(values.data(), count * sizeof *values.data());
    values.resize(count);
    return values;
}

} // namespace frameproof
