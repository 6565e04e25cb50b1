// Arithmetic in proportion to LOOPS: frameproof bench loop.hlsl --sweep define=LOOPS=100,200,400
#ifndef LOOPS
#define LOOPS 100
#endif

// Each turn needs the one before it and the pixel's position, so no compiler can shorten the loop. A point turns
// about the origin, more quickly the further out it is; it stays bounded, so no value becomes slow to work with.
float4 main(float4 position : SV_Position) : SV_Target
{
    float2 p = frac(position.xy / 256) - 0.5;
    float speed = 0.5 * dot(p, p);
    [loop] for (int turn = 0; turn < LOOPS; ++turn)
    {
        p.x -= speed * p.y;
        p.y += speed * p.x;
        p.x -= speed * p.y;
        p.y += speed * p.x;
    }
    return float4(saturate(0.5 + 0.7 * p), 0.6, 1);
}
