// A scalar, vector or matrix with its shape, for a language with no templates. The shape is the columns - 1, and the
// rows - 1 << 4. What has fewer than four of either repeats its last, so a scalar stands for every component.
// compiler/instrument.cpp turns the stored words into text.

RWStructuredBuffer<uint> frameproof_log : FRAMEPROOF_LOG_REGISTER;

void frameproof_store(uint at, uint4 words) {
    frameproof_log[at] = words.x;
    frameproof_log[at + 1] = words.y;
    frameproof_log[at + 2] = words.z;
    frameproof_log[at + 3] = words.w;
}

// Each type, with its number.
#define FRAMEPROOF_TYPES(EACH) EACH(int, 0x100u) EACH(uint, 0x200u) EACH(float, 0x300u)

// A compiler names this when it refuses a struct or a double.
#define frameproof_value frameproof_scalar_vector_or_matrix_of_up_to_32_bits

#define FRAMEPROOF_VECTOR(T, Type, shape, pad) \
    frameproof_##T frameproof_value(Type v) { \
        frameproof_##T made = {shape, v.pad}; \
        return made; \
    }
#define FRAMEPROOF_MATRIX(T, Type, shape, pad, third, fourth) \
    frameproof_rows_##T frameproof_value(Type m) { \
        frameproof_rows_##T made = {shape, m[0].pad, m[1].pad, m[third].pad, m[fourth].pad}; \
        return made; \
    }

// To Microsoft's compilers, overloads for 2x2 and for four numbers are ambiguous, so the second takes both.
#define FRAMEPROOF_VALUES(T, number) \
    struct frameproof_##T { uint shape; T##4 row0; }; \
    struct frameproof_rows_##T { uint shape; T##4 row0, row1, row2, row3; }; \
    FRAMEPROOF_VECTOR(T, T, 0u, xxxx) \
    FRAMEPROOF_VECTOR(T, T##2, 1u, xyyy) \
    FRAMEPROOF_VECTOR(T, T##3, 2u, xyzz) \
    FRAMEPROOF_VECTOR(T, T##4, 3u, xyzw) \
    FRAMEPROOF_MATRIX(T, T##2x3, 0x12u, xyzz, 1, 1) \
    FRAMEPROOF_MATRIX(T, T##2x4, 0x13u, xyzw, 1, 1) \
    FRAMEPROOF_MATRIX(T, T##3x2, 0x21u, xyyy, 2, 2) \
    FRAMEPROOF_MATRIX(T, T##3x3, 0x22u, xyzz, 2, 2) \
    FRAMEPROOF_MATRIX(T, T##3x4, 0x23u, xyzw, 2, 2) \
    FRAMEPROOF_MATRIX(T, T##4x2, 0x31u, xyyy, 2, 3) \
    FRAMEPROOF_MATRIX(T, T##4x3, 0x32u, xyzz, 2, 3) \
    FRAMEPROOF_MATRIX(T, T##4x4, 0x33u, xyzw, 2, 3)
FRAMEPROOF_TYPES(FRAMEPROOF_VALUES)

// No overload is best for a literal, until it has a type. This also makes an int of a bool.
#define FRAMEPROOF_VALUE(x) frameproof_value(true ? x : (int)0)
#define FRAMEPROOF_FLOATS(x) frameproof_value(true ? x : (float)0)
