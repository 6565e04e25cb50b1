#include "golden/compare/kernel_bodies.h"

namespace frameproof {

#ifdef __AVX2__
namespace {

/// ValueTolerance::steps_from_zero, with the value's sign.
__m256d signed_steps(__m256d value, const FloatLimits& limits) {
    const __m256d sign = _mm256_and_pd(value, _mm256_set1_pd(-0.0));
    const __m256d size = _mm256_xor_pd(value, sign);
    const __m128i dropped = _mm_cvtsi32_si128(limits.dropped_bits);
    const __m256i rebiased =
        _mm256_sub_epi64(_mm256_castpd_si256(size), _mm256_castpd_si256(_mm256_set1_pd(limits.least_normal / 2)));
    const __m256i odd = _mm256_and_si256(_mm256_srl_epi64(rebiased, dropped), _mm256_set1_epi64x(1));
    const __m256i half = _mm256_add_epi64(odd, _mm256_set1_epi64x((int64_t{1} << (limits.dropped_bits - 1)) - 1));
    const __m256i count = _mm256_srl_epi64(_mm256_add_epi64(rebiased, half), dropped);
    const __m256d whole = _mm256_set1_pd(0x1p52); // its mantissa counts ones
    const __m256d normal = _mm256_or_pd(_mm256_castsi256_pd(count), whole);
    const __m256d denormal = _mm256_fmadd_pd(size, _mm256_set1_pd(1 / limits.least_step), whole);
    const __m256d is_denormal = _mm256_cmp_pd(size, _mm256_set1_pd(limits.least_normal), _CMP_LT_OQ);
    return _mm256_or_pd(_mm256_sub_pd(_mm256_blendv_pd(normal, denormal, is_denormal), whole), sign);
}

FloatSums sum_float_errors(const double* expected, const double* found, int count, FloatLimits limits, int* marks) {
    const auto absolute = [](__m256d value) { return _mm256_andnot_pd(_mm256_set1_pd(-0.0), value); };
    const __m256d zero = _mm256_setzero_pd();
    const __m256d one = _mm256_set1_pd(1);
    __m256d differing = zero;
    __m256d squares = zero;
    __m256d max_absolute = zero;
    __m256d max_relative = zero;
    __m256d max_steps = zero;
    for (int i = 0; i < count; i += 4) {
        const __m256d before = _mm256_loadu_pd(expected + i);
        const __m256d after = _mm256_loadu_pd(found + i);
        const __m256d size = absolute(before);
        const __m256d error = absolute(_mm256_sub_pd(after, before));
        const __m256d relative = _mm256_div_pd(error, size);
        const __m256d steps = absolute(_mm256_sub_pd(signed_steps(after, limits), signed_steps(before, limits)));
        const __m256d allowed =
            _mm256_max_pd(_mm256_mul_pd(size, _mm256_set1_pd(limits.relative)), _mm256_set1_pd(limits.absolute));
        const __m256d is_wrong = _mm256_and_pd(_mm256_cmp_pd(error, allowed, _CMP_GT_OQ),
                                               _mm256_cmp_pd(steps, _mm256_set1_pd(limits.steps), _CMP_GT_OQ));
        const __m256d differs = _mm256_cmp_pd(error, zero, _CMP_GT_OQ);
        const __m256d level = _mm256_fmadd_pd(_mm256_min_pd(relative, one), _mm256_set1_pd(253), one);
        const __m256d mark =
            _mm256_add_pd(_mm256_and_pd(level, differs), _mm256_and_pd(is_wrong, _mm256_set1_pd(Kernels::wrong_mark)));
        _mm_storeu_si128(reinterpret_cast<__m128i*>(marks + i), _mm256_cvttpd_epi32(mark));
        differing = _mm256_add_pd(differing, _mm256_and_pd(differs, one));
        squares = _mm256_fmadd_pd(error, error, squares);
        max_absolute = _mm256_max_pd(max_absolute, error);
        max_relative = _mm256_max_pd(max_relative, _mm256_and_pd(relative, _mm256_cmp_pd(size, zero, _CMP_GT_OQ)));
        max_steps = _mm256_max_pd(max_steps, steps);
    }
    const auto reduce = [](__m256d lanes, bool adds) {
        double each[4];
        _mm256_storeu_pd(each, lanes);
        double all = 0;
        for (const double lane : each) all = adds ? all + lane : lane > all ? lane : all;
        return all;
    };
    return {static_cast<int>(reduce(differing, true)), reduce(max_absolute, false), reduce(max_relative, false),
            reduce(max_steps, false), reduce(squares, true)};
}

} // namespace

Kernels avx2_kernels() {
    return {convolve, flip_error, sum_errors<uint32_t, int>, sum_errors<uint64_t, int64_t>, sum_float_errors};
}
#else
Kernels avx2_kernels() {
    return portable_kernels();
}
#endif

} // namespace frameproof
