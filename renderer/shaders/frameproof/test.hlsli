// Tests of HLSL functions, which `frameproof test FILE.hlsl` runs. See docs/shader-tests.md.
#ifndef FRAMEPROOF_TEST_HLSLI
#define FRAMEPROOF_TEST_HLSLI

// TEST(Name) { ... } runs once. TEST_RANGE(Name, i, count) { ... } runs for each uint i from 0 to count - 1.
#define TEST(name) \
    uint frameproof_count_##name() { return 1u; } \
    void frameproof_test_##name(uint frameproof_index)
#define TEST_RANGE(name, index, count) \
    uint frameproof_count_##name() { return (count) > 0 ? uint(count) : 0u; } \
    void frameproof_test_##name(uint index)

// These take scalars, vectors and matrices. A scalar stands for every component. NaN equals nothing, and is near
// nothing. A failure shows the latest value of each NOTE.
#ifdef FRAMEPROOF_INSTRUMENTED_TESTS
#define EXPECT(...) frameproof_expect(frameproof_site #__VA_ARGS__, all(__VA_ARGS__))
#define EXPECT_EQ(actual, expected) \
    frameproof_expect_eq(frameproof_site #actual | #expected, FRAMEPROOF_VALUE((actual)), FRAMEPROOF_VALUE((expected)))
#define EXPECT_NEAR(actual, expected, tolerance) \
    frameproof_expect_near(frameproof_site #actual | #expected | #tolerance, FRAMEPROOF_VALUE((actual)), \
                           FRAMEPROOF_VALUE((expected)), FRAMEPROOF_FLOATS((tolerance)))
#define NOTE(...) frameproof_note(frameproof_site #__VA_ARGS__, FRAMEPROOF_VALUE((__VA_ARGS__)))
#elif defined(FRAMEPROOF_INSTRUMENTED) // in a pass or a material, they are assertions
#define EXPECT(...) frameproof_expect(frameproof_site #__VA_ARGS__, all(__VA_ARGS__))
#define EXPECT_EQ(actual, expected) frameproof_expect_eq(frameproof_site #actual | #expected, all((actual) == (expected)))
#define EXPECT_NEAR(actual, expected, tolerance) \
    frameproof_expect_near(frameproof_site #actual | #expected | #tolerance, \
                           all(abs(1.0f * (actual) - (expected)) <= (tolerance)))
#define NOTE(value)
#else
#define EXPECT(condition) all(condition)
#define EXPECT_EQ(actual, expected) all((actual) == (expected))
#define EXPECT_NEAR(actual, expected, tolerance) all(abs((actual) - (expected)) <= (tolerance))
#define NOTE(value)
#endif

#endif
