// What the generator's shaders begin with.
#include "prelude.hlsli"

// The device compiles one store for all results much sooner than a store for each.
static uint4 digested = 0;
#define DIGEST_AS(type, scale) \
    void digest(type##4 v) { digested = digested * 31 + (int4)(v * scale); } \
    void digest(type v) { digest(v.xxxx); } \
    void digest(type##2 v) { digest(v.xyxy); } \
    void digest(type##3 v) { digest(v.xyzx); }
DIGEST_AS(float, 256)
DIGEST_AS(int, 1)
DIGEST_AS(uint, 1)
DIGEST_AS(bool, 1)
