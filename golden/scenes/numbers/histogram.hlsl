// Counts the 12-bit numbers by how many of their bits are set, with 64 groups that all add to the same 13 bins.

RWStructuredBuffer<uint> bins;

[numthreads(64, 1, 1)]
void main(uint number : SV_DispatchThreadID) {
    uint bits = 0;
    for (uint rest = number; rest != 0; rest >>= 1) bits += rest & 1;
    InterlockedAdd(bins[bits], 1);
}
