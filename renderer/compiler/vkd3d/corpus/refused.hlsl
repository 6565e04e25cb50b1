// What FXC takes and the built-in compiler refuses. vkd3d by itself would get the first six wrong in silence.
#include "prelude.hlsli"

//// copied_doubles: doubles
struct Wide { float before; double2 pair; };
StructuredBuffer<Wide> source;
RWStructuredBuffer<Wide> copies;
MAIN
    copies[t] = source[t]; // here
END

//// constant_of_minimum_precision: FXC's layout
struct Mixed { min16float narrow; float wide; };
cbuffer Settings { Mixed mixed; }; // here
MAIN
    PUT(mixed.wide);
END

//// texture_buffer: tbuffer
tbuffer Settings { float4 tint; }; // here
MAIN
    PUT(tint);
END

//// index_that_the_value_changes: FXC's order
MAIN
    uint list[2] = {0, 0}, k = 0;
    list[k++] = k; // here
    PUT(list[0]);
END

//// constant_halfway: FXC's rules for round()
MAIN
    float half_way = 2.5;
    PUT(round(half_way)); // here
END

//// matrix_of_unsigned: arithmetic that mixes matrices
MAIN
    PUT((float2x2(a) - uint2x2(u))[1]); // here
END

//// after_an_intrinsic_written_in_hlsl: SampleGrad on an array
Texture2DArray layers; SamplerState smooth;
MAIN
    PUT(smoothstep(a, b, c));
    PUT(layers.SampleGrad(smooth, a.xyz, b.xy, c.xy)); // here
    PUT(a);
END

//// computed_doubles: doubles
MAIN
    double wide = a.x; PUT((float)(wide * wide)); // here
END

//// unrolled_do: a count of turns
MAIN
    int m = 0;
    [unroll] do { if (++m == t) continue; i.x += m; } while (m < 4); // here
    PUT(i);
END

//// four_offsets: a Gather with four offsets
Texture2D flat; SamplerState smooth;
MAIN
    PUT(flat.GatherRed(smooth, a.xy, int2(0, 0), int2(2, 1), int2(-3, 1), int2(1, 4))); // here
END

//// exchanged_float: InterlockedExchange of floats
RWStructuredBuffer<float> list;
MAIN
    InterlockedExchange(list[t], a.x, a.y); // here
END

//// append: append, consume and counter buffers
AppendStructuredBuffer<uint> list; // here
MAIN
    list.Append(t);
END

//// chosen_buffer: the choice of a resource at run time
Buffer<float> lists[2] : register(t8);
MAIN
    PUT(lists[t & 1].Load(0)); // here
END
