#include "golden/compare/kernel_bodies.h"

namespace frameproof {

Kernels portable_kernels() {
    return {convolve, flip_error, sum_errors<uint32_t, int>, sum_errors<uint64_t, int64_t>, nullptr};
}

} // namespace frameproof
