// What the shaders of the corpus and of the generator share. The test fills every resource with small random numbers.
StructuredBuffer<float4> float_inputs;
StructuredBuffer<int4> int_inputs;
StructuredBuffer<uint4> uint_inputs;
RWStructuredBuffer<float4> floats;
RWStructuredBuffer<uint4> integers;

#define PUT_AS(output, type) \
    void put(uint at, type v) { output[at].x = v; } \
    void put(uint at, type##2 v) { output[at].xy = v; } \
    void put(uint at, type##3 v) { output[at].xyz = v; } \
    void put(uint at, type##4 v) { output[at] = v; }
PUT_AS(floats, float)
PUT_AS(integers, int)
PUT_AS(integers, uint)
PUT_AS(integers, bool)

// One result for each line and thread.
#define PUT(value) put(__LINE__ % 256 * 4 + t, value)

// Four threads, each with its index t; floats a, b and c, which are quarters from -8 to 8; integers i and j, from -32
// to 31; and unsigned ones u and w, up to 63.
#ifdef CONSTANT_INPUTS
#define MAIN [numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) { \
    float4 a = {-7.75, 2.5, -0.25, 6}, b = {1.25, -3.5, -5, 0.75}, c = {0.5, 4, -1.75, -2.25}; \
    int4 i = {-29, 7, -4, 22}, j = {5, -11, -2, 19}; \
    uint4 u = {3, 62, 17, 40}, w = {45, 9, 17, 33};
#else
#define MAIN [numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) { \
    float4 a = float_inputs[t], b = float_inputs[t + 4], c = float_inputs[t + 8]; \
    int4 i = int_inputs[t], j = int_inputs[t + 4]; \
    uint4 u = uint_inputs[t], w = uint_inputs[t + 4];
#endif
#define END }
#define SYNC GroupMemoryBarrierWithGroupSync();
