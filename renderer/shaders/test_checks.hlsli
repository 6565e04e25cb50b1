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

void frameproof_keep(bool keeps, uint place, FrameproofVector v) {
    frameproof_types[place] = keeps ? v.kind << 8 | v.shape : frameproof_types[place];
    frameproof_kept[4 * place] = keeps ? v.bits : frameproof_kept[4 * place];
}
void frameproof_keep(bool keeps, uint place, FrameproofMatrix m) {
    frameproof_keep(keeps, place, m.row0);
    frameproof_kept[4 * place + 1] = keeps ? m.row1.bits : frameproof_kept[4 * place + 1];
    frameproof_kept[4 * place + 2] = keeps ? m.row2.bits : frameproof_kept[4 * place + 2];
    frameproof_kept[4 * place + 3] = keeps ? m.row3.bits : frameproof_kept[4 * place + 3];
}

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
FRAMEPROOF_SHOW(FrameproofVector)
FRAMEPROOF_SHOW(FrameproofMatrix)

// A compiler would turn !(x < y) into x >= y, which is false for NaN too.
void frameproof_assert(uint site, bool holds) {
    frameproof_judge(site, frameproof_one - uint(holds));
}
void frameproof_expect(uint site, bool holds) {
    frameproof_reached = true;
    frameproof_assert(site, holds);
}

// 0, or else 1 more than the bits of the largest distance that is too large. Compilers take it that no float is NaN,
// and fold constants at another precision, so bits decide what is NaN and what is equal.
uint frameproof_error(FrameproofVector a, FrameproofVector b, FrameproofVector tolerance) {
    uint4 x = asuint(a.number);
    uint4 y = asuint(b.number);
    uint kind = a.kind | b.kind;
    uint4 steps = kind == FRAMEPROOF_INT ? uint4(max(int4(a.bits), int4(b.bits)) - min(int4(a.bits), int4(b.bits)))
                                         : max(a.bits, b.bits) - min(a.bits, b.bits);
    uint4 differs = kind == FRAMEPROOF_FLOAT ? min(x ^ y, (x | y) << 1) : steps;
    float4 distance = kind == FRAMEPROOF_FLOAT ? abs(a.number - b.number) : float4(steps);
    uint4 is_nan = uint4(max(max(x << 1, y << 1), asuint(tolerance.number) << 1) > 0xFF000000u);
    uint4 errors = max(is_nan * 0x7FC00001u, min(differs, uint4(distance > tolerance.number)) * (asuint(distance) + 1u));
    return max(max(errors.x, errors.y), max(errors.z, errors.w));
}

// The same for values whose shapes differ, and are not scalars.
uint frameproof_shape_error(uint a, uint b, uint c) {
    return a * b * (a ^ b) + a * c * (a ^ c) + b * c * (b ^ c) != 0 ? 0x7FC00001u : 0u;
}

void frameproof_expect_near(uint site, FrameproofVector a, FrameproofVector b, FrameproofVector tolerance) {
    frameproof_reached = true;
    bool keeps = frameproof_judge(
        site, max(frameproof_error(a, b, tolerance), frameproof_shape_error(a.shape, b.shape, tolerance.shape)));
    FRAMEPROOF_KEEP(keeps, 0, a);
    FRAMEPROOF_KEEP(keeps, 1, b);
    FRAMEPROOF_KEEP(keeps, 2, tolerance);
}
void frameproof_expect_near(uint site, FrameproofMatrix a, FrameproofMatrix b, FrameproofMatrix tolerance) {
    frameproof_reached = true;
    uint4 errors = {frameproof_error(a.row0, b.row0, tolerance.row0), frameproof_error(a.row1, b.row1, tolerance.row1),
                    frameproof_error(a.row2, b.row2, tolerance.row2), frameproof_error(a.row3, b.row3, tolerance.row3)};
    bool keeps = frameproof_judge(site, max(max(max(errors.x, errors.y), max(errors.z, errors.w)),
                                            frameproof_shape_error(a.row0.shape, b.row0.shape, tolerance.row0.shape)));
    FRAMEPROOF_KEEP(keeps, 0, a);
    FRAMEPROOF_KEEP(keeps, 1, b);
    FRAMEPROOF_KEEP(keeps, 2, tolerance);
}

#define FRAMEPROOF_MIXED(A, B, Tolerance) \
    void frameproof_expect_near(uint site, Frameproof##A a, Frameproof##B b, Frameproof##Tolerance tolerance) { \
        frameproof_expect_near(site, frameproof_rows(a), frameproof_rows(b), frameproof_rows(tolerance)); \
    }
FRAMEPROOF_MIXED(Matrix, Matrix, Vector)
FRAMEPROOF_MIXED(Matrix, Vector, Vector)
FRAMEPROOF_MIXED(Vector, Matrix, Vector)

#define FRAMEPROOF_EQUAL(A, B) \
    void frameproof_expect_eq(uint site, Frameproof##A a, Frameproof##B b) { \
        frameproof_expect_near(site, a, b, frameproof_value(-1.0f)); \
    }
FRAMEPROOF_EQUAL(Vector, Vector)
FRAMEPROOF_EQUAL(Matrix, Matrix)
FRAMEPROOF_EQUAL(Matrix, Vector)
FRAMEPROOF_EQUAL(Vector, Matrix)
