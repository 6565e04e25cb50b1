// ASSERT(condition) and PRINT(value), for any shader that frameproof runs. See docs/shader-tests.md.
// They compile to nothing, except in the extra frame that frameproof draws to evaluate them.
#ifndef FRAMEPROOF_DEBUG_HLSLI
#define FRAMEPROOF_DEBUG_HLSLI

#ifdef FRAMEPROOF_INSTRUMENTED
#define ASSERT(...) frameproof_assert(frameproof_site #__VA_ARGS__, all(__VA_ARGS__))
#define PRINT(...) frameproof_print(frameproof_site #__VA_ARGS__, FRAMEPROOF_VALUE((__VA_ARGS__)))
#else
#define ASSERT(condition)
#define PRINT(value)
#endif

#endif
