#include "golden/compare/kernel_bodies.h"

namespace frameproof {

Kernels avx2_kernels() {
    return {convolve, flip_error};
}

} // namespace frameproof
