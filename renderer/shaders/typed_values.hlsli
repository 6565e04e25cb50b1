// A scalar, vector or matrix with its type, for a language with no templates. The type is a constant, so the compiler
// keeps only the code for it. compiler/instrument.cpp turns the stored words into text.
#define FRAMEPROOF_INT 1u
#define FRAMEPROOF_UINT 3u
#define FRAMEPROOF_FLOAT 7u // so that a | b is the kind that HLSL would compare them as

// A compiler names this when it refuses a struct or a double.
#define frameproof_value frameproof_scalar_vector_or_matrix_of_up_to_32_bits

// What is smaller than four columns or four rows repeats its last, so a scalar stands for every component.
struct FrameproofVector {
    uint kind;
    uint shape; // the columns - 1, and the rows - 1 << 4
    uint4 bits;
    float4 number;
};
struct FrameproofMatrix {
    FrameproofVector row0, row1, row2, row3;
};

#define FRAMEPROOF_VECTOR(T, kind, to_bits, shape, pad) \
    FrameproofVector frameproof_value(T v) { \
        FrameproofVector made = {kind, shape, to_bits(v.pad), float4(v.pad)}; \
        return made; \
    }
#define FRAMEPROOF_MATRIX(T, rows, third, fourth) \
    FrameproofMatrix frameproof_value(T m) { \
        FrameproofMatrix made = {frameproof_value(m[0]), frameproof_value(m[1]), frameproof_value(m[third]), \
                                 frameproof_value(m[fourth])}; \
        made.row0.shape += (rows - 1u) << 4; \
        return made; \
    }
// To Microsoft's compilers, an overload for a 2x2 matrix is ambiguous with the one for four numbers, which so takes both.
#define FRAMEPROOF_VALUES(T, kind, to_bits) \
    FRAMEPROOF_VECTOR(T, kind, to_bits, 0u, xxxx) FRAMEPROOF_VECTOR(T##2, kind, to_bits, 1u, xyyy) \
    FRAMEPROOF_VECTOR(T##3, kind, to_bits, 2u, xyzz) FRAMEPROOF_VECTOR(T##4, kind, to_bits, 3u, xyzw) \
    FRAMEPROOF_MATRIX(T##2x3, 2u, 1, 1) FRAMEPROOF_MATRIX(T##2x4, 2u, 1, 1) \
    FRAMEPROOF_MATRIX(T##3x2, 3u, 2, 2) FRAMEPROOF_MATRIX(T##3x3, 3u, 2, 2) FRAMEPROOF_MATRIX(T##3x4, 3u, 2, 2) \
    FRAMEPROOF_MATRIX(T##4x2, 4u, 2, 3) FRAMEPROOF_MATRIX(T##4x3, 4u, 2, 3) FRAMEPROOF_MATRIX(T##4x4, 4u, 2, 3)

FRAMEPROOF_VALUES(float, FRAMEPROOF_FLOAT, asuint)
FRAMEPROOF_VALUES(int, FRAMEPROOF_INT, uint4)
FRAMEPROOF_VALUES(uint, FRAMEPROOF_UINT, uint4)

// No overload is best for a literal, until it has a type. This also makes an int of a bool.
#define FRAMEPROOF_VALUE(x) frameproof_value(true ? x : (int)0)

FrameproofMatrix frameproof_rows(FrameproofMatrix m) {
    return m;
}
FrameproofMatrix frameproof_rows(FrameproofVector v) {
    FrameproofMatrix made = {v, v, v, v};
    return made;
}

RWStructuredBuffer<uint> frameproof_log : FRAMEPROOF_LOG_REGISTER;

void frameproof_store(uint at, uint4 words) {
    frameproof_log[at] = words.x;
    frameproof_log[at + 1] = words.y;
    frameproof_log[at + 2] = words.z;
    frameproof_log[at + 3] = words.w;
}

// These take FRAMEPROOF_VALUE_WORDS.
void frameproof_store(uint at, FrameproofVector v) {
    frameproof_log[at] = v.kind << 8 | v.shape;
    frameproof_store(at + 1, v.bits);
}
void frameproof_store(uint at, FrameproofMatrix m) {
    frameproof_store(at, m.row0);
    frameproof_store(at + 5, m.row1.bits);
    frameproof_store(at + 9, m.row2.bits);
    frameproof_store(at + 13, m.row3.bits);
}
