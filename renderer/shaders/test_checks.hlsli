// What the macros of frameproof/test.hlsli call. A check only updates its thread's variables, and test_main.hlsli
// writes those once: a write to memory in each of hundreds of checks would take the software device long to compile.

static uint frameproof_watched; // the site whose failures this round counts
static uint frameproof_least;   // the least error whose values are kept
static uint frameproof_one;     // which the compiler does not know

static bool frameproof_reached = false;
static uint frameproof_next = ~0u; // the lowest site above the watched one that failed

#if FRAMEPROOF_EXPLAINS
static uint frameproof_failures = 0;
static uint frameproof_worst = 0;
static bool frameproof_is_kept = false;
// The three arguments of the check, and then the notes. One that is not set has the type 0.
static uint frameproof_types[FRAMEPROOF_KEPT_VALUES] = (uint[FRAMEPROOF_KEPT_VALUES])0;
static uint4 frameproof_kept[4 * FRAMEPROOF_KEPT_VALUES] = (uint4[4 * FRAMEPROOF_KEPT_VALUES])0;

#define FRAMEPROOF_KEEP_ROW(row, bits) \
    frameproof_kept[4 * place + row] = keeps ? bits : frameproof_kept[4 * place + row]
#define FRAMEPROOF_KEEPERS(T, number) \
    void frameproof_keep(bool keeps, uint place, frameproof_##T v) { \
        frameproof_types[place] = keeps ? number | v.shape : frameproof_types[place]; \
        FRAMEPROOF_KEEP_ROW(0, asuint(v.row0)); \
    } \
    void frameproof_keep(bool keeps, uint place, frameproof_rows_##T m) { \
        frameproof_types[place] = keeps ? number | m.shape : frameproof_types[place]; \
        FRAMEPROOF_KEEP_ROW(0, asuint(m.row0)); \
        FRAMEPROOF_KEEP_ROW(1, asuint(m.row1)); \
        FRAMEPROOF_KEEP_ROW(2, asuint(m.row2)); \
        FRAMEPROOF_KEEP_ROW(3, asuint(m.row3)); \
    }
FRAMEPROOF_TYPES(FRAMEPROOF_KEEPERS)

// `error` is 0 for a check that passed. Returns whether to keep its values.
bool frameproof_judge(uint site, uint error) {
    uint watched_error = site == frameproof_watched ? error : 0u;
    frameproof_next = min(frameproof_next, error != 0 && site > frameproof_watched ? site : ~0u);
    frameproof_failures += min(watched_error, 1u);
    frameproof_worst = max(frameproof_worst, watched_error);
    bool keeps = !frameproof_is_kept && watched_error >= frameproof_least;
    frameproof_is_kept = frameproof_is_kept || keeps;
    return keeps;
}
#define FRAMEPROOF_KEEP(keeps, place, value) frameproof_keep(keeps, place, value)
#else
// Only round 0 runs, so this compiles several times sooner.
bool frameproof_judge(uint site, uint error) {
    frameproof_next = min(frameproof_next, error != 0 ? site : ~0u);
    return false;
}
#define FRAMEPROOF_KEEP(keeps, place, value)
#endif

#define FRAMEPROOF_SHOW(Value) \
    void frameproof_note(uint place, Value value) { FRAMEPROOF_KEEP(!frameproof_is_kept, place, value); } \
    void frameproof_print(uint site, Value value) { \
        bool keeps = frameproof_judge(site, 1u); \
        FRAMEPROOF_KEEP(keeps, 0, value); \
    }
#define FRAMEPROOF_SHOW_BOTH(T, number) FRAMEPROOF_SHOW(frameproof_##T) FRAMEPROOF_SHOW(frameproof_rows_##T)
FRAMEPROOF_TYPES(FRAMEPROOF_SHOW_BOTH)

// A compiler would turn !(x < y) into x >= y, which is false for NaN too.
void frameproof_assert(uint site, bool holds) {
    frameproof_judge(site, frameproof_one - uint(holds));
}
void frameproof_expect(uint site, bool holds) {
    frameproof_reached = true;
    frameproof_assert(site, holds);
}

#define FRAMEPROOF_NAN_ERROR 0x7FC00001u

// For each component 0, or else 1 more than the bits of a distance that is too large.
uint4 frameproof_errors(uint4 differs, float4 distance, float4 tolerance) {
    return max(min(differs, uint4(distance > tolerance)) * (asuint(distance) + 1u),
               uint4(asuint(tolerance) << 1 > 0xFF000000u) * FRAMEPROOF_NAN_ERROR);
}
uint4 frameproof_errors_int(int4 a, int4 b, float4 tolerance) {
    uint4 steps = uint4(max(a, b) - min(a, b));
    return frameproof_errors(steps, float4(steps), tolerance);
}
uint4 frameproof_errors_uint(uint4 a, uint4 b, float4 tolerance) {
    uint4 steps = max(a, b) - min(a, b);
    return frameproof_errors(steps, float4(steps), tolerance);
}
// Compilers take it that no float is NaN, and fold constants at another precision, so bits decide what is NaN and what
// is equal.
uint4 frameproof_errors_float(float4 a, float4 b, float4 tolerance) {
    uint4 x = asuint(a);
    uint4 y = asuint(b);
    return max(frameproof_errors(min(x ^ y, (x | y) << 1), abs(a - b), tolerance),
               uint4(max(x << 1, y << 1) > 0xFF000000u) * FRAMEPROOF_NAN_ERROR);
}

// Values whose shapes differ, and are not scalars, fail as NaN does.
bool frameproof_judge_near(uint site, uint4 errors, uint3 shapes) {
    frameproof_reached = true;
    uint2 larger = max(errors.xy, errors.zw);
    return frameproof_judge(site, any(shapes * shapes.yzx * (shapes ^ shapes.yzx)) ? FRAMEPROOF_NAN_ERROR
                                                                                   : max(larger.x, larger.y));
}

#define FRAMEPROOF_NEAR(A, B, Tolerance, errors) \
    void frameproof_expect_near(uint site, A a, B b, Tolerance t) { \
        bool keeps = frameproof_judge_near(site, errors, uint3(a.shape, b.shape, t.shape)); \
        FRAMEPROOF_KEEP(keeps, 0, a); \
        FRAMEPROOF_KEEP(keeps, 1, b); \
        FRAMEPROOF_KEEP(keeps, 2, t); \
    }
#define FRAMEPROOF_ROW(T, x, y, z) frameproof_errors_##T(T##4(a.x), T##4(b.y), t.z)
#define FRAMEPROOF_ROWS(T, x1, x2, x3, y1, y2, y3, z1, z2, z3) \
    max(max(FRAMEPROOF_ROW(T, row0, row0, row0), FRAMEPROOF_ROW(T, x1, y1, z1)), \
        max(FRAMEPROOF_ROW(T, x2, y2, z2), FRAMEPROOF_ROW(T, x3, y3, z3)))
// T is the type in which HLSL would compare the two. With code of its own for each pair, the built-in compiler has
// half as much to fold.
#define FRAMEPROOF_PAIR(A, B, T) \
    FRAMEPROOF_NEAR(frameproof_##A, frameproof_##B, frameproof_float, FRAMEPROOF_ROW(T, row0, row0, row0)) \
    FRAMEPROOF_NEAR(frameproof_rows_##A, frameproof_##B, frameproof_float, \
                    FRAMEPROOF_ROWS(T, row1, row2, row3, row0, row0, row0, row0, row0, row0)) \
    FRAMEPROOF_NEAR(frameproof_##A, frameproof_rows_##B, frameproof_float, \
                    FRAMEPROOF_ROWS(T, row0, row0, row0, row1, row2, row3, row0, row0, row0)) \
    FRAMEPROOF_NEAR(frameproof_rows_##A, frameproof_rows_##B, frameproof_float, \
                    FRAMEPROOF_ROWS(T, row1, row2, row3, row1, row2, row3, row0, row0, row0)) \
    FRAMEPROOF_NEAR(frameproof_rows_##A, frameproof_rows_##B, frameproof_rows_float, \
                    FRAMEPROOF_ROWS(T, row1, row2, row3, row1, row2, row3, row1, row2, row3))
FRAMEPROOF_PAIR(int, int, int)
FRAMEPROOF_PAIR(int, uint, uint)
FRAMEPROOF_PAIR(int, float, float)
FRAMEPROOF_PAIR(uint, int, uint)
FRAMEPROOF_PAIR(uint, uint, uint)
FRAMEPROOF_PAIR(uint, float, float)
FRAMEPROOF_PAIR(float, int, float)
FRAMEPROOF_PAIR(float, uint, float)
FRAMEPROOF_PAIR(float, float, float)

#define frameproof_expect_eq(site, a, b) frameproof_expect_near(site, a, b, frameproof_value(-1.0f))
