// One sample of each pixel of a texture that cannot be copied as it is.

cbuffer Sample {
    int sample_index;
};

#ifdef MULTISAMPLED
Texture2DMS<TEXEL> source;
#else
Texture2D<TEXEL> source;
#endif

TEXEL pixel_main(float4 position : SV_Position) : SV_Target {
#ifdef MULTISAMPLED
    return source.Load(int2(position.xy), sample_index);
#else
    return source.Load(int3(position.xy, 0));
#endif
}
