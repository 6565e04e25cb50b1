#include "golden/compare/kernel_bodies.h"

namespace frameproof {

Kernels portable_kernels() {
    return {convolve, flip_error};
}

} // namespace frameproof
