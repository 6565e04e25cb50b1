// Branches, loops and functions.
#include "prelude.hlsli"
RWStructuredBuffer<int> log;

//// loops
MAIN
    int sum = 0;
    for (uint k = 0; k < u.x; ++k) { if (k & 1) continue; if (k > 40) break; sum += k; } PUT(sum);
    [unroll] for (int n = 0; n < 6; ++n) { if (n == t) continue; if (n > u.y % 8) break; sum += n * 3; } PUT(sum);
    int m = 0; do { if (++m == 2) continue; sum ^= m; } while (m < (u.z & 7)); PUT(int2(sum, m));
    m = 0; [unroll] do { sum += m * t; } while (++m < 4); PUT(int2(sum, m));
    m = u.w; while (m > 0) m -= 7; PUT(m);
    for (float x = 0, y = 1; x < a.x; x += 0.75, y *= 2) sum += y; PUT(sum);
    for (;;) { if (++m > 5) break; } PUT(m);
    [loop] for (int p = 0; p < 3; ++p) [unroll] for (int q = 0; q < 3; ++q) { if (q > p + t) break; sum += p * q; } PUT(sum);
    [unroll] for (int r = 0; r < 3; ++r) [loop] for (int s = 0; s < t; ++s) { if (s == r) continue; sum += s; } PUT(sum);
    for (uint d = 8; d > 0; d >>= 1) sum += d; PUT(sum);
END

//// loop_with_a_limit
MAIN
    int sum = 0;
    [unroll(4)] for (uint k = 0; k < (u.x & 7); ++k) sum += k + 1; PUT(sum);
    [unroll(3)] for (uint n = 0; n < 9; ++n) sum += n; PUT(sum);
END

//// values_carried_by_loops
MAIN
    float x = a.x, y = a.y; float4 v = b; float list[3] = {1, 2, 3};
    [loop] for (uint k = 0; k < t + 1; ++k) { float kept = x; x = y; y = kept + 1; v = v.yzwx; list[k % 3] += list[2]; }
    PUT(float4(x, y, list[0], list[2]));
    PUT(v);
    float last = 0; [loop] for (uint n = 0; n < 4; ++n) { if (n == t) break; last = c[n]; } PUT(last);
    float before = -1; [loop] for (uint m = 0; m < 3; ++m) { log[4 * m + t] = before; before = m + a.z; }
END

//// scope_of_a_loop_counter
MAIN
    for (uint k = 0; k < t; ++k) {}
    PUT(k);
END

//// counter_that_hides_a_variable
MAIN
    uint k = 7;
    for (uint k = 0; k < t; ++k) log[t] += k;
    PUT(k);
END

//// switches
int choose(uint n, int x) {
    switch (n) { case 0: return x; case 1: case 2: x *= 2; break; default: if (x > 0) return 7; x = 9; break; }
    return x + 1;
}
MAIN
    PUT(choose(t, i.x));
    int sum = 0;
    for (uint k = 0; k < 6; ++k) { switch ((k + t) % 4) { case 0: break; case 3: sum += 10; break; default: sum += k; break; } sum *= 2; } PUT(sum);
    [branch] switch (i.y % 3) { case -2: sum = 1; break; case -1: { sum = 2; break; } case 1 + 1: sum = 3; break; } PUT(sum);
    switch (t) { default: sum = 5; break; case 2: switch (u.x & 1) { case 0: sum = 6; break; default: sum = 8; break; } ++sum; break; } PUT(sum);
    [loop] for (uint n = 0; n < 4; ++n) { switch (n ^ t) { case 1: break; case 2: if (i.z > 0) break; sum += 3; break; } sum += n; } PUT(sum);
END

//// early_returns
int find(int4 list, int above) {
    for (int y = 0; y < 2; ++y) [loop] for (int x = 0; x < 2; ++x) if (list[2 * y + x] > above) return 2 * y + x;
    return -1;
}
void mark(uint t, int x, inout int count) { if (x < 0) return; count += x; if (x > 16) { log[t] = x; return; } ++count; }
MAIN
    PUT(int2(find(i, 10), find(j, 20)));
    int count = 0; for (uint k = 0; k < 4; ++k) mark(t, i[k], count); PUT(count);
    [loop] for (uint n = 0; n < 3; ++n) count += find(i + 9 * n, 25); PUT(count);
    if (t == 1) return;
    PUT(a);
END

//// branches_with_effects
groupshared int list[4];
MAIN
    list[t] = 0;
    if (a.x > 0) log[t] = 1;
    [flatten] if (a.y > 0) b.x = 3; else b.yz = 4; PUT(b);
    if (a.z > 0) list[t] = 5; else if (a.w > 0) InterlockedAdd(list[t], 2); PUT(list[t]);
    float4 rows[2] = {a, b}; if (t < 2) rows[t] = c; PUT(rows[0] + 2 * rows[1]);
    [flatten] if (t & 1) rows[t >> 1].y = 8; PUT(rows[0] + 2 * rows[1]);
    if (i.x) { int i = 3; j.x = i; } PUT(j.x + i.y);
    float x = 1; if (a.x > 0) { x = 2; if (a.y > 0) x += b.x; else x = -x; } PUT(x);
END

//// parameters
struct Pair { float2 v; int n; };
void swap(inout float x, inout float y) { float kept = x; x = y; y = kept; }
void split(float x, out int whole, out float rest) { whole = x; rest = x - whole; }
void fill(out float list[3], inout Pair p) { list[0] = p.v.x; list[1] = p.v.y; list[2] = p.n++; }
float scaled(float x, float by = 2, int more = 3.5) { x *= by; return x + more; }
float add(float x, float y) { return x + 2 * y; }
Pair pair(float x) { Pair p = {x, -x, x}; return p; }
void halve(inout float x) { x /= 2; }
MAIN
    swap(a.x, a.w); PUT(a);
    float whole; int rest; split(b.x * 1.5, whole, rest); PUT(float2(whole, rest));
    float list[3]; Pair p = pair(c.x); fill(list, p); PUT(float2(list[t % 3], p.n));
    swap(list[t % 3], p.v.y); PUT(float4(list[0], list[1], list[2], p.v.y));
    PUT(float3(scaled(a.y), scaled(a.y, 3), a.y));
    PUT(add(add(a.x, 1), add(b.x, add(2, c.x))));
    PUT(pair(a.z).v + pair(b.z).v.yx);
    PUT(pair(a.z).v[t & 1] + pair(b.z).n);
    halve(i.x); PUT(i);
END

//// overloads
int kind(float x) { return 1; } int kind(int x) { return 2; } int kind(uint x) { return 3; } int kind(bool x) { return 4; }
int kind(float2 x) { return 5; } int kind(int3 x) { return 6; } int kind(float3 x) { return 7; }
int width(float x) { return 1; } int width(half x) { return 2; }
float saturate(float x, float most) { return min(max(x, 0), most); }
MAIN
    PUT(int4(kind(a.x), kind(i.x), kind(u.x), kind(a.x > 0)));
    PUT(int4(kind(1.0), kind(1u), kind(i.xy), kind(i.xyz)));
    PUT(int4(kind(i.x + u.x), kind(i.x * 0.5), kind(-u.x), kind(!i.x)));
    PUT(int4(kind(u.x + 1), kind(i.x << u.x), kind((a.x > 0) + (b.x > 0)), kind(sign(a.x))));
    PUT(int4(kind(abs(i.x)), kind(floor(i.x)), kind(firstbithigh(i.x)), kind(countbits(i.x))));
    PUT(int2(width(a.x), width((half)a.x)));
    PUT(saturate(a.x, 3) + saturate(a.y));
END

//// thread_indices
RWStructuredBuffer<uint4> indices;
struct Thread { uint3 whole : SV_DispatchThreadID; uint flat : SV_GroupIndex; };
[numthreads(2, 3, 2)]
void main(Thread thread, uint2 within : SV_GroupThreadID, int3 group : SV_GroupID) {
    indices[thread.flat] = uint4(thread.whole + group, within.x + 10 * within.y);
}

//// aliasing
static float g = 1;
void f(inout float x) { x += 1; g += 10; }
void two(inout float x, inout float y) { x += 1; y += 2; }
void outs(out float x, out float y) { y = 2; x = 1; }
void rd(out float x, float y) { x = 5; x += y; }
float chg() { g += 100; return 1; }
float sub(float x, float y) { return x - y; }
MAIN
    f(g); PUT(g);
    two(a.x, a.x); PUT(a.x);
    outs(a.y, a.y); PUT(a.y);
    rd(a.z, a.z); PUT(a.z);
    PUT(g + chg());
    PUT(chg() + g);
    PUT(sub(g, chg()));
    PUT(float2(g, chg()));
    g += chg(); PUT(g);
END

//// evaluation_order
int sub(int x, int y) { return x * 100 + y; }
MAIN
    int k = i.x; PUT(sub(k++, k++));
    k = i.x; PUT(k + k++);
    k = i.x; PUT(k++ + k);
    k = i.x; PUT(k * (k = 3));
    k = i.x; PUT(int2(k, ++k));
END

//// loop_forms
MAIN
    int s = 0;
    [unroll] for (int k = 3; k >= 0; --k) { if (k == 1) continue; s = s * 3 + k; } PUT(s);
    [unroll] while (s < 100) s = s * 2 + 1; PUT(s);
    [fastopt] for (uint n = 0; n < t; n++) { int fresh = 1; fresh += n; s += fresh; } PUT(s);
    for (uint p = 0; p < 3; p++) { static int kept = 0; kept += t; s += kept; } PUT(s);
    do s++; while (false); PUT(s);
    do { if (t == 1) break; if (t == 2) continue; s += 5; } while (false); PUT(s);
    for (uint q = 0; q < 300; q++) s += q & t; PUT(s);
    for (uint r = t; r < 8; r += 3) for (uint v = r; v < 5; v++) { if (v == 3) break; s += v; } PUT(s);
    int cnt = 0; while (cnt++ < t) s += cnt; PUT(int2(s, cnt));
    for (float f = 0; f < 1; f += 0.1) s++; PUT(s);
END

//// switch_forms
static const int K = 2;
MAIN
    int s = 0;
    [forcecase] switch (t) { case 0: s = 1; break; case K: s = 2; break; case 0x3: s = 3; break; } PUT(s);
    [flatten] switch (i.x & 3) { case 0: default: s = 4; break; case 1: s = 5; break; } PUT(s);
    switch (2) { case 1: s = 6; break; case 2: s = 7; break; default: s = 8; break; } PUT(s);
    [unroll] for (int k = 0; k < 3; ++k) { switch (k) { case 0: s += 1; break; case 1: if (t) break; s += 10; break; default: s *= 2; break; } } PUT(s);
    switch (t) { case 1: for (uint n = 0; n < u.x; ++n) { if (n > 5) break; s++; } break; case 2: return; } PUT(s);
END
