// ARGS: -T lib_6_8 -enable-16bit-types
// TARGET: dxil
// DXIL: %struct.Work = type { [2 x i16], [3 x float], i32, [6 x float], [2 x [3 x i32]] }
// DXIL: atomicrmw add i32 addrspace(6)*
// DXIL: @dx.op.barrierByNodeRecordHandle
// DXIL: !"spread", i32 2}
struct [NodeTrackRWInputSharing] Work {
    uint16_t2 grid : SV_DispatchGrid;
    float3 place;
    bool is_last;
    float2x3 frame;
    uint counts[2][3];
};
struct Result { float4 color; };
RWStructuredBuffer<uint> Log;

[Shader("node")] [NodeLaunch("broadcasting")] [NodeMaxDispatchGrid(4, 4, 1)] [NumThreads(4, 1, 1)]
[NodeMaxRecursionDepth(3)] [NodeID("spread", 2)]
void broadcast(globallycoherent RWDispatchNodeInputRecord<Work> input,
               [MaxRecords(4)] [NodeID("gather")] NodeOutput<Result> results,
               [MaxRecordsSharedWith(results)] [NodeArraySize(3)] NodeOutputArray<Work> more,
               [MaxRecords(2)] [UnboundedSparseNodes] EmptyNodeOutputArray ticks,
               uint lane : SV_GroupIndex) {
    ThreadNodeOutputRecords<Result> own = results.GetThreadNodeOutputRecords(1);
    own.Get().color = input.Get().place.xyzz + input.Get().frame[1][lane] + input.Get().is_last;
    own.OutputComplete();
    uint before;
    InterlockedAdd(input.Get().counts[1][lane], 1, before);
    Barrier(input, GROUP_SYNC | DEVICE_SCOPE);
    if (input.FinishedCrossGroupSharing() && more[1].IsValid()) {
        GroupNodeOutputRecords<Work> next = more[1].GetGroupNodeOutputRecords(GetRemainingRecursionLevels());
        next.Get() = input.Get();
        next.OutputComplete();
    }
    ticks[lane].ThreadIncrementOutputCount(before);
}

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(1, 1, 1)]
void gather([MaxRecords(3)] GroupNodeInputRecords<Result> input) { Log[0] = input[input.Count() - 1].color.y; }

[Shader("node")] [NodeLaunch("thread")]
void tick() { Barrier(ALL_MEMORY, DEVICE_SCOPE); }
