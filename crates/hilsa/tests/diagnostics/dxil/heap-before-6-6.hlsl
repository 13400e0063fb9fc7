// TARGET: dxil
// ARGS: -T ps_6_5
float4 main() : SV_Target {
    Buffer<float4> colors = ResourceDescriptorHeap[3]; // error: a descriptor heap needs shader model 6.6
    return colors[0];
}
