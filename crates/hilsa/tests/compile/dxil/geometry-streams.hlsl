// TARGET: dxil
// ARGS: -T gs_6_0
// DXIL: OutputStreamMask=3
// DXIL: emitStream(i32 97, i8 0)
// DXIL-THEN: call void @dx.op.storeOutput.i32
// DXIL-THEN: emitStream(i32 97, i8 1)
// DXIL-THEN: cutStream(i32 98, i8 1)
struct Vertex { float4 place : SV_Position; };
struct Tally { uint2 counts : COUNTS; };

[maxvertexcount(4)] [instance(2)]
void main(line Vertex ends[2], uint id : SV_PrimitiveID, uint instance_ : SV_GSInstanceID,
          inout PointStream<Vertex> drawn, inout PointStream<Tally> counted) {
    drawn.Append(ends[instance_]);
    Tally tally = { id, instance_ };
    counted.Append(tally);
    counted.RestartStrip();
}
