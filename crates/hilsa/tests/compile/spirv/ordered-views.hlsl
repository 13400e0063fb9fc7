// ARGS: -spirv -T ps_6_0
// SPIRV: OpExecutionMode %main PixelInterlockOrderedEXT
// SPIRV: OpBeginInvocationInterlockEXT
// SPIRV-THEN: OpImageRead
// SPIRV-THEN: OpImageWrite
// SPIRV-THEN: OpEndInvocationInterlockEXT
RasterizerOrderedTexture2D<float4> Blended;

void main(float4 position : SV_Position, float4 colour : COLOR) {
    uint2 pixel = uint2(position.xy);
    if (colour.a > 0) Blended[pixel] = lerp(Blended[pixel], colour, colour.a);
}
