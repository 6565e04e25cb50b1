#include "golden/compare/kernels.h"

#if defined(FRAMEPROOF_AVX2_KERNELS) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace frameproof {
namespace {

bool has_avx2_and_fma() {
#if !defined(FRAMEPROOF_AVX2_KERNELS)
    return false;
#elif defined(_MSC_VER)
    constexpr int fma_xsave_avx = 1 << 12 | 1 << 27 | 1 << 28;
    int registers[4];
    __cpuid(registers, 1);
    // The system must also save the wide registers.
    if ((registers[2] & fma_xsave_avx) != fma_xsave_avx || (_xgetbv(0) & 6) != 6) return false;
    __cpuidex(registers, 7, 0);
    return (registers[1] & 1 << 5) != 0;
#else
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
}

} // namespace

Kernels fastest_kernels() {
    return has_avx2_and_fma() ? avx2_kernels() : portable_kernels();
}

} // namespace frameproof
