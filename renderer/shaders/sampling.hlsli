// Owen-scrambled Sobol points (Burley), in independently shuffled pairs of dimensions. The pixels of a tile share one
// sequence in Morton order, so neighbours' errors cancel (Ahmed and Wonka).
//
// vkd3d's compile time doubles with each step in a chain of scalar arithmetic that uses its operand twice. A swizzle
// ends the chain, so the bits here are mixed in pairs.

uint2 hash(uint2 x) {
    x = (x ^ x >> 16) * 0x7FEB352Du;
    x = (x ^ x >> 15) * 0x846CA68Bu;
    return x ^ x >> 16;
}

uint2 reverse_bits(uint2 x) {
    x = (x & 0x55555555u) << 1 | (x >> 1 & 0x55555555u);
    x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);
    x = (x & 0x0F0F0F0Fu) << 4 | (x >> 4 & 0x0F0F0F0Fu);
    x = (x & 0x00FF00FFu) << 8 | (x >> 8 & 0x00FF00FFu);
    return x << 16 | x >> 16;
}

// Each bit is flipped by a hash of those below it (Laine and Karras, with Vegdahl's constants).
uint2 scramble(uint2 x, uint2 seed) {
    x ^= x * 0x3D20ADEAu;
    x = (x + seed) * (seed >> 16 | 1);
    x ^= x * 0x05526C56u;
    return x ^ x * 0x53A22864u;
}

float2 to_unit_interval(uint2 bits) {
    return (int2)(bits >> 8) / 16777216.0;
}

struct Sequence {
    uint reversed_index;
    uint seed; // moves on with each draw
};

Sequence start_sequence(uint index, uint seed) {
    Sequence sequence;
    sequence.reversed_index = reverse_bits(index).x;
    sequence.seed = hash(seed + 1).x;
    return sequence;
}

float2 next_2d(inout Sequence sequence) {
    sequence.seed += 0x9E3779B9u;
    uint x = reverse_bits(scramble(sequence.reversed_index, hash(sequence.seed).x)).x;
    // The second dimension's generator matrix is Pascal's triangle modulo 2.
    uint y = x ^ x >> 16;
    y ^= y >> 8 & 0x00FF00FFu;
    y ^= y >> 4 & 0x0F0F0F0Fu;
    y ^= y >> 2 & 0x33333333u;
    y ^= y >> 1 & 0x55555555u;
    return to_unit_interval(reverse_bits(scramble(uint2(x, y), hash(sequence.seed + uint2(1, 2)))));
}

// Not stratified, for choices that matter little.
float2 next_random(inout Sequence sequence) {
    sequence.seed += 0x68E31DA4u;
    return to_unit_interval(hash(hash(sequence.reversed_index).x ^ sequence.seed + uint2(0, 1)));
}

// What probabilities are made proportional to.
float brightness(float3 color) {
    return color.r + color.g + color.b;
}

// Takes a choice with that probability, and stretches u over the unit interval again for the next one.
bool choose(inout float u, float probability) {
    bool chosen = u < probability;
    u = min((chosen ? u : u - probability) / max(chosen ? probability : 1 - probability, 1e-20), 0.9999999);
    return chosen;
}

// From coordinates around a unit axis to the world (Duff and others).
float3x3 basis_around(float3 axis) {
    float side = axis.z < 0 ? -1 : 1;
    float a = -1 / (side + axis.z);
    float b = axis.x * axis.y * a;
    return float3x3(1 + side * axis.x * axis.x * a, side * b, -side * axis.x, b, side + axis.y * axis.y * a, -axis.y, axis);
}

// The unit vector with that z, a share of a turn around +Z.
float3 on_sphere(float z, float turn) {
    return float3(sqrt(saturate(1 - z * z)) * float2(cos(2 * pi * turn), sin(2 * pi * turn)), z);
}

// Veach's weight for a sample that one strategy drew and another might have.
float power_heuristic(float drawn_pdf, float other_pdf) {
    float ratio = min(other_pdf / max(drawn_pdf, 1e-20), 1e10);
    return 1 / (1 + ratio * ratio);
}
