// ARGS: -T cs_6_9
// TARGET: dxil
// DXIL: @dx.op.rawBufferVectorLoad.v6i32
// DXIL: add <6 x i32>
// DXIL: @dx.op.vectorReduce.v5i1
// DXIL: @dx.op.rawBufferVectorStore.v6i32
#include "../../execute/language/long-vectors.hlsl"
