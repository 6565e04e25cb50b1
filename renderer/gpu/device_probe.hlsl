// In each entry point, four threads write 1 if the device computed rightly.
RWStructuredBuffer<uint> passed;

[numthreads(4, 1, 1)]
void long_loops(uint thread : SV_GroupIndex) {
    const uint side = 300 + thread;
    uint turns = 0;
    [loop] for (uint y = 0; y < side; ++y)
        [loop] for (uint x = 0; x < side; ++x) ++turns;
    passed[thread] = turns == side * side;
}

#ifdef __hlsl_dx_compiler
// device_probe.dxil is this, from: dxc -T cs_6_0 -E waves -Qstrip_debug device_probe.hlsl -Fo device_probe.dxil
[numthreads(4, 1, 1)]
void waves(uint thread : SV_GroupIndex) {
    const uint lane = WaveGetLaneIndex();
    const uint3 neighbours = uint3(QuadReadAcrossX(lane), QuadReadAcrossY(lane), QuadReadAcrossDiagonal(lane));
    uint odd_sum = 4;
    if (lane & 1) odd_sum = WaveActiveSum(lane);
    uint pair_sum = 0;
    for (;;) { // each turn serves the lanes that share the first one's value
        if (WaveReadLaneFirst(lane / 2) != lane / 2) continue;
        pair_sum = WaveActiveSum(lane);
        break;
    }
    passed[thread] = all(neighbours == (lane ^ uint3(1, 2, 3))) && odd_sum == 4 && pair_sum == lane / 2 * 4 + 1;
}
#endif
