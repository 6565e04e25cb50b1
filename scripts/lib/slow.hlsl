// Many times the work of any ordinary shader, so that a benchmark must call it a regression however noisy the machine.
float4 main(float4 position : SV_Position) : SV_Target {
    float value = position.x + position.y;
    [loop] for (int index = 0; index < 4000; ++index) value = sin(value) + index;
    return float4(frac(value).xxx, 1);
}
