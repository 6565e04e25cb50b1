// An inclusive prefix sum of the odd numbers in one group, after Hillis and Steele (1986).

RWStructuredBuffer<uint> sums;
groupshared uint partial[64];

[numthreads(64, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint sum = 2 * i + 1;
    for (uint reach = 1; reach < 64; reach *= 2) {
        partial[i] = sum;
        GroupMemoryBarrierWithGroupSync();
        if (i >= reach) sum += partial[i - reach];
        GroupMemoryBarrierWithGroupSync();
    }
    sums[i] = sum;
}
