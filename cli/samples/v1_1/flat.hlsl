#ifndef LEVEL
#define LEVEL 0.5
#endif
float4 main() : SV_Target { return float4(LEVEL, 0.25, 0.125, 1); }
