//! The operations of DXIL 1.9 that HLSL can reach.

use hilsa_core::feature;

use super::{Behaviour, Row, Slot};

/// A row is a function's name, signature, behaviour and feature, and then its operations with their opcodes. `F32[4]`
/// stands for four parameters.
macro_rules! operations {
    ($($name:literal($($param:ident $([$count:literal])?),*) -> $result:ident, $behaviour:ident, $feature:ident:
        $($op:ident $code:literal)+;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum DxOp {
            $($($op = $code,)+)*
        }

        impl DxOp {
            pub fn from_code(code: u16) -> Option<Self> {
                match code {
                    $($($code => Some(Self::$op),)+)*
                    _ => None,
                }
            }

            pub fn row(self) -> &'static Row {
                match self {
                    $($(Self::$op)|+ => {
                        const RUNS: &[&[Slot]] = &[$(&[Slot::$param $(; $count)?]),*];
                        const ROW: Row = Row {
                            name: $name,
                            params: &concat::<{ total_length(RUNS) }>(RUNS),
                            result: Slot::$result,
                            behaviour: Behaviour::$behaviour,
                            feature: feature::$feature,
                        };
                        &ROW
                    })*
                }
            }
        }
    };
}

const fn total_length(runs: &[&[Slot]]) -> usize {
    match runs {
        [] => 0,
        [first, rest @ ..] => first.len() + total_length(rest),
    }
}

const fn concat<const N: usize>(mut runs: &[&[Slot]]) -> [Slot; N] {
    let mut slots = [Slot::Void; N];
    let mut unfilled: &mut [Slot] = &mut slots;
    while let [run, later @ ..] = runs {
        let (part, rest) = unfilled.split_at_mut(run.len());
        part.copy_from_slice(run);
        (runs, unfilled) = (later, rest);
    }
    slots
}

operations! {
    "unary"(T) -> T, Pure, ANYWHERE: FAbs 6 Saturate 7 Cos 12 Sin 13 Tan 14 Acos 15 Asin 16 Atan 17 Hcos 18 Hsin 19
        Htan 20 Exp 21 Frc 22 Log 23 Sqrt 24 Rsqrt 25 RoundToEven 26 RoundDown 27 RoundUp 28 RoundToZero 29 Bfrev 30;
    "isSpecialFloat"(T) -> I1, Pure, ANYWHERE: IsNan 8 IsInf 9 IsFinite 10;
    "unaryBits"(T) -> I32, Pure, ANYWHERE: Countbits 31 FirstbitLo 32 FirstbitHi 33 FirstbitSHi 34;
    "binary"(T[2]) -> T, Pure, ANYWHERE: FMax 35 FMin 36 IMax 37 IMin 38 UMax 39 UMin 40;
    "tertiary"(T[3]) -> T, Pure, ANYWHERE: FMad 46 Fma 47 IMad 48 UMad 49 Msad 50;
    "dot2"(T[4]) -> T, Pure, ANYWHERE: Dot2 54;
    "dot3"(T[6]) -> T, Pure, ANYWHERE: Dot3 55;
    "dot4"(T[8]) -> T, Pure, ANYWHERE: Dot4 56;
    // The validator asks no shader model of these two.
    "dot"(T[2]) -> Component, Pure, ANYWHERE: VectorDot 311;
    "vectorReduce"(T) -> Component, Pure, ANYWHERE: VectorReduceAnd 309 VectorReduceOr 310;
    "makeDouble"(I32[2]) -> T, Pure, ANYWHERE: MakeDouble 101;
    "splitDouble"(T) -> SplitDouble, Pure, ANYWHERE: SplitDouble 102;
    "legacyF32ToF16"(F32) -> I32, Pure, ANYWHERE: LegacyF32ToF16 130;
    "legacyF16ToF32"(I32) -> F32, Pure, ANYWHERE: LegacyF16ToF32 131;
    "dot2AddHalf"(T, F16[4]) -> T, Pure, PACKED_DOT_PRODUCTS: Dot2AddHalf 162;
    "dot4AddPacked"(T, I32[2]) -> T, Pure, PACKED_DOT_PRODUCTS: Dot4AddI8Packed 163 Dot4AddU8Packed 164;
    "unpack4x8"(I8, I32) -> Four, Pure, PACKED_BYTES: Unpack4x8 219;
    "pack4x8"(I8, T[4]) -> I32, Pure, PACKED_BYTES: Pack4x8 220;
    "unary"(T) -> T, Derivative, DERIVATIVES: DerivCoarseX 83 DerivCoarseY 84 DerivFineX 85 DerivFineY 86;

    "createHandle"(I8, I32[2], I1) -> Handle, Resource, ANYWHERE: CreateHandle 57;
    "createHandleForLib"(T) -> Handle, Resource, LIBRARY_HANDLES: CreateHandleForLib 160;
    "annotateHandle"(Handle, Properties) -> Handle, Pure, DYNAMIC_RESOURCES: AnnotateHandle 216;
    "createHandleFromBinding"(Binding, I32, I1) -> Handle, Pure, DYNAMIC_RESOURCES: CreateHandleFromBinding 217;
    "createHandleFromHeap"(I32, I1[2]) -> Handle, Pure, DYNAMIC_RESOURCES: CreateHandleFromHeap 218;

    "cbufferLoadLegacy"(Handle, I32) -> ConstantRow, Resource, ANYWHERE: CBufferLoadLegacy 59;
    "bufferLoad"(Handle, I32[2]) -> Texels, Resource, ANYWHERE: BufferLoad 68;
    "bufferStore"(Handle, I32[2], T[4], I8) -> Void, Writes, ANYWHERE: BufferStore 69;
    // A linker translates these for earlier models, so they ask for none.
    "rawBufferLoad"(Handle, I32[2], I8, I32) -> Texels, Resource, ANYWHERE: RawBufferLoad 139;
    "rawBufferStore"(Handle, I32[2], T[4], I8, I32) -> Void, Writes, ANYWHERE: RawBufferStore 140;
    "rawBufferVectorLoad"(Handle, I32[3]) -> Texels, Resource, LONG_VECTORS: RawBufferVectorLoad 303;
    "rawBufferVectorStore"(Handle, I32[2], T, I32) -> Void, Writes, LONG_VECTORS: RawBufferVectorStore 304;
    "bufferUpdateCounter"(Handle, I8) -> I32, Writes, ANYWHERE: BufferUpdateCounter 70;
    "checkAccessFullyMapped"(T) -> I1, Resource, ANYWHERE: CheckAccessFullyMapped 71;
    "getDimensions"(Handle, I32) -> Dimensions, Resource, ANYWHERE: GetDimensions 72;
    "atomicBinOp"(Handle, I32[4], T) -> T, Writes, ANYWHERE: AtomicBinOp 78;
    "atomicCompareExchange"(Handle, I32[3], T[2]) -> T, Writes, ANYWHERE: AtomicCompareExchange 79;
    "barrier"(I32) -> Void, Barrier, ANYWHERE: Barrier 80;
    // What this needs depends on its flags.
    "barrierByMemoryType"(I32[2]) -> Void, Barrier, ANYWHERE: BarrierByMemoryType 244;
    "barrierByMemoryHandle"(Handle, I32) -> Void, Barrier, BARRIER_FLAGS: BarrierByHandle 245;
    "barrierByNodeRecordHandle"(NodeRecords, I32) -> Void, Barrier, NODES: BarrierByRecords 246;

    "sample"(Handle[2], F32[4], Offset[3], F32) -> Texels, Gradient, DERIVATIVES: Sample 60;
    "sampleBias"(Handle[2], F32[4], Offset[3], F32[2]) -> Texels, Gradient, DERIVATIVES: SampleBias 61;
    "sampleLevel"(Handle[2], F32[4], Offset[3], F32) -> Texels, Resource, ANYWHERE: SampleLevel 62;
    "sampleGrad"(Handle[2], F32[4], Offset[3], F32[7]) -> Texels, Resource, ANYWHERE: SampleGrad 63;
    "sampleCmp"(Handle[2], F32[4], Offset[3], F32[2]) -> Texels, Gradient, DERIVATIVES: SampleCmp 64;
    "sampleCmpLevelZero"(Handle[2], F32[4], Offset[3], F32) -> Texels, Resource, ANYWHERE: SampleCmpLevelZero 65;
    "sampleCmpLevel"(Handle[2], F32[4], Offset[3], F32[2]) -> Texels, Resource, ADVANCED_TEXTURE_OPS:
        SampleCmpLevel 224;
    "sampleCmpGrad"(Handle[2], F32[4], Offset[3], F32[8]) -> Texels, Resource, COMPARISON_GRADIENTS: SampleCmpGrad 254;
    "sampleCmpBias"(Handle[2], F32[4], Offset[3], F32[3]) -> Texels, Gradient, COMPARISON_DERIVATIVES:
        SampleCmpBias 255;
    "textureLoad"(Handle, I32[4], Offset[3]) -> Texels, Resource, ANYWHERE: TextureLoad 66;
    "textureStore"(Handle, I32[3], T[4], I8) -> Void, Writes, ANYWHERE: TextureStore 67;
    "textureStoreSample"(Handle, I32[3], T[4], I8, I32) -> Void, Writes, ADVANCED_TEXTURE_OPS: TextureStoreSample 225;
    "textureGather"(Handle[2], F32[4], I32[3]) -> Texels, Resource, ANYWHERE: TextureGather 73;
    "textureGatherCmp"(Handle[2], F32[4], I32[3], F32) -> Texels, Resource, ANYWHERE: TextureGatherCmp 74;
    "textureGatherRaw"(Handle[2], F32[4], I32[2]) -> Texels, Resource, RAW_GATHER: TextureGatherRaw 223;
    "texture2DMSGetSamplePosition"(Handle, I32) -> SamplePosition, Resource, ANYWHERE: Texture2DMsGetSamplePosition 75;
    "calculateLOD"(Handle[2], T[3], I1) -> T, Gradient, DERIVATIVES: CalculateLod 81;
    "writeSamplerFeedback"(Handle[3], F32[5]) -> Void, Writes, IMPLICIT_SAMPLER_FEEDBACK: WriteSamplerFeedback 174;
    "writeSamplerFeedbackBias"(Handle[3], F32[6]) -> Void, Writes, IMPLICIT_SAMPLER_FEEDBACK:
        WriteSamplerFeedbackBias 175;
    "writeSamplerFeedbackLevel"(Handle[3], F32[5]) -> Void, Writes, SAMPLER_FEEDBACK: WriteSamplerFeedbackLevel 176;
    "writeSamplerFeedbackGrad"(Handle[3], F32[11]) -> Void, Writes, SAMPLER_FEEDBACK: WriteSamplerFeedbackGrad 177;

    "loadInput"(I32[2], I8, I32) -> T, Input, ANYWHERE: LoadInput 4;
    "storeOutput"(I32[2], I8, T) -> Void, Writes, ANYWHERE: StoreOutput 5;
    "loadOutputControlPoint"(I32[2], I8, I32) -> T, Input, TESSELLATION: LoadOutputControlPoint 103;
    "loadPatchConstant"(I32[2], I8) -> T, Input, TESSELLATION: LoadPatchConstant 104;
    "storePatchConstant"(I32[2], I8, T) -> Void, Writes, HULL: StorePatchConstant 106;
    "storeVertexOutput"(I32[2], I8, T, I32) -> Void, Writes, MESH: StoreVertexOutput 171;
    "storePrimitiveOutput"(I32[2], I8, T, I32) -> Void, Writes, MESH: StorePrimitiveOutput 172;
    "evalSnapped"(I32[2], I8, I32[2]) -> T, Input, PIXEL: EvalSnapped 87;
    "evalSampleIndex"(I32[2], I8, I32) -> T, Input, PIXEL: EvalSampleIndex 88;
    "evalCentroid"(I32[2], I8) -> T, Input, PIXEL: EvalCentroid 89;
    "attributeAtVertex"(I32[2], I8[2]) -> T, Input, BARYCENTRICS: AttributeAtVertex 137;

    "sampleIndex"() -> T, Input, PIXEL: SampleIndex 90;
    "coverage"() -> T, Input, PIXEL: Coverage 91;
    "innerCoverage"() -> T, Input, PIXEL: InnerCoverage 92;
    "threadId"(I32) -> T, Input, THREAD_IDS: ThreadId 93;
    "groupId"(I32) -> T, Input, THREAD_IDS: GroupId 94;
    "threadIdInGroup"(I32) -> T, Input, THREAD_IDS: ThreadIdInGroup 95;
    "flattenedThreadIdInGroup"() -> T, Input, THREAD_IDS: FlattenedThreadIdInGroup 96;
    "gsInstanceID"() -> T, Input, GEOMETRY: GsInstanceId 100;
    "domainLocation"(I8) -> T, Input, DOMAIN: DomainLocation 105;
    "outputControlPointID"() -> T, Input, HULL: OutputControlPointId 107;
    "primitiveID"() -> T, Input, PRIMITIVE_ID: PrimitiveId 108;
    "viewID"() -> T, Input, VIEW_ID: ViewId 138;
    "startVertexLocation"() -> T, Input, DRAW_PARAMETERS: StartVertexLocation 256;
    "startInstanceLocation"() -> T, Input, DRAW_PARAMETERS: StartInstanceLocation 257;

    "discard"(I1) -> Void, Writes, PIXEL: Discard 82;
    "isHelperLane"() -> T, Lane, HELPER_LANE_QUERY: IsHelperLane 221;
    "renderTargetGetSamplePosition"(I32) -> SamplePosition, Resource, RENDER_TARGET_SAMPLES:
        RenderTargetGetSamplePosition 76;
    "renderTargetGetSampleCount"() -> I32, Resource, RENDER_TARGET_SAMPLES: RenderTargetGetSampleCount 77;
    "emitStream"(I8) -> Void, Writes, GEOMETRY: EmitStream 97;
    "cutStream"(I8) -> Void, Writes, GEOMETRY: CutStream 98;
    "setMeshOutputCounts"(I32[2]) -> Void, Writes, MESH: SetMeshOutputCounts 168;
    "emitIndices"(I32[4]) -> Void, Writes, MESH: EmitIndices 169;
    "getMeshPayload"() -> T, Resource, MESH: GetMeshPayload 170;
    "dispatchMesh"(I32[3], T) -> Void, Writes, AMPLIFICATION: DispatchMesh 173;

    "waveIsFirstLane"() -> I1, Wave, ANYWHERE: WaveIsFirstLane 110;
    "waveGetLaneIndex"() -> I32, State, ANYWHERE: WaveGetLaneIndex 111;
    "waveGetLaneCount"() -> I32, Input, ANYWHERE: WaveGetLaneCount 112;
    "waveAnyTrue"(I1) -> I1, Wave, ANYWHERE: WaveAnyTrue 113;
    "waveAllTrue"(I1) -> I1, Wave, ANYWHERE: WaveAllTrue 114;
    "waveActiveAllEqual"(T) -> I1, Wave, ANYWHERE: WaveActiveAllEqual 115;
    "waveActiveBallot"(I1) -> Ballot, Wave, ANYWHERE: WaveActiveBallot 116;
    "waveReadLaneAt"(T, I32) -> T, Wave, ANYWHERE: WaveReadLaneAt 117;
    "waveReadLaneFirst"(T) -> T, Wave, ANYWHERE: WaveReadLaneFirst 118;
    "waveActiveOp"(T, I8[2]) -> T, Wave, ANYWHERE: WaveActiveOp 119;
    "waveActiveBit"(T, I8) -> T, Wave, ANYWHERE: WaveActiveBit 120;
    "wavePrefixOp"(T, I8[2]) -> T, Wave, ANYWHERE: WavePrefixOp 121;
    "waveAllOp"(I1) -> I32, Wave, ANYWHERE: WaveAllBitCount 135;
    "wavePrefixOp"(I1) -> I32, Wave, ANYWHERE: WavePrefixBitCount 136;
    "waveMatch"(T) -> Ballot, Wave, WAVE_PARTITIONS: WaveMatch 165;
    "waveMultiPrefixOp"(T, I32[4], I8[2]) -> T, Wave, WAVE_PARTITIONS: WaveMultiPrefixOp 166;
    "waveMultiPrefixBitCount"(I1, I32[4]) -> I32, Wave, WAVE_PARTITIONS: WaveMultiPrefixBitCount 167;
    "quadReadLaneAt"(T, I32) -> T, Wave, QUADS: QuadReadLaneAt 122;
    "quadOp"(T, I8) -> T, Wave, QUADS: QuadOp 123;
    "quadVote"(T, I8) -> I1, Wave, QUADS: QuadVote 222;

    "instanceID"() -> T, Input, CURRENT_HIT: InstanceId 141;
    "instanceIndex"() -> T, Input, CURRENT_HIT: InstanceIndex 142;
    "hitKind"() -> T, Input, CURRENT_HIT: HitKind 143;
    "rayFlags"() -> T, Input, CURRENT_RAY: RayFlags 144;
    "dispatchRaysIndex"(I8) -> T, Input, RAY_DISPATCH: DispatchRaysIndex 145;
    "dispatchRaysDimensions"(I8) -> T, Input, RAY_DISPATCH: DispatchRaysDimensions 146;
    "worldRayOrigin"(I8) -> T, Input, CURRENT_RAY: WorldRayOrigin 147;
    "worldRayDirection"(I8) -> T, Input, CURRENT_RAY: WorldRayDirection 148;
    "objectRayOrigin"(I8) -> T, Input, CURRENT_HIT: ObjectRayOrigin 149;
    "objectRayDirection"(I8) -> T, Input, CURRENT_HIT: ObjectRayDirection 150;
    "objectToWorld"(I32, I8) -> T, Input, CURRENT_HIT: ObjectToWorld 151;
    "worldToObject"(I32, I8) -> T, Input, CURRENT_HIT: WorldToObject 152;
    "rayTMin"() -> T, Input, CURRENT_RAY: RayTMin 153;
    "rayTCurrent"() -> T, State, CURRENT_RAY: RayTCurrent 154;
    "primitiveIndex"() -> T, Input, CURRENT_HIT: PrimitiveIndex 161;
    "geometryIndex"() -> T, Input, GEOMETRY_INDEX: GeometryIndex 213;
    "ignoreHit"() -> Void, Ends, ANY_HIT: IgnoreHit 155;
    "acceptHitAndEndSearch"() -> Void, Ends, ANY_HIT: AcceptHitAndEndSearch 156;
    "traceRay"(Handle, I32[5], F32[8], T) -> Void, Writes, TRACE_RAY: TraceRay 157;
    "reportHit"(F32, I32, T) -> I1, Writes, REPORT_HIT: ReportHit 158;
    "callShader"(I32, T) -> Void, Writes, CALL_SHADER: CallShader 159;

    "allocateRayQuery"(I32) -> I32, Writes, RAY_QUERY: AllocateRayQuery 178;
    "rayQuery_TraceRayInline"(I32, Handle, I32[2], F32[8]) -> Void, Writes, RAY_QUERY: QueryTrace 179;
    "rayQuery_Proceed"(I32) -> T, Writes, RAY_QUERY: QueryProceed 180;
    "rayQuery_Abort"(I32) -> Void, Writes, RAY_QUERY: QueryAbort 181;
    "rayQuery_CommitNonOpaqueTriangleHit"(I32) -> Void, Writes, RAY_QUERY: QueryCommitTriangle 182;
    "rayQuery_CommitProceduralPrimitiveHit"(I32, F32) -> Void, Writes, RAY_QUERY: QueryCommitProcedural 183;
    "rayQuery_StateMatrix"(I32[2], I8) -> T, State, RAY_QUERY: CandidateObjectToWorld 186 CandidateWorldToObject 187
        CommittedObjectToWorld 188 CommittedWorldToObject 189;
    "rayQuery_StateVector"(I32, I8) -> T, State, RAY_QUERY: CandidateBarycentrics 193 CommittedBarycentrics 194
        QueryWorldOrigin 196 QueryWorldDirection 197 CandidateObjectOrigin 205 CandidateObjectDirection 206
        CommittedObjectOrigin 211 CommittedObjectDirection 212;
    "rayQuery_StateScalar"(I32) -> T, State, RAY_QUERY: CommittedStatus 184 CandidateType 185
        CandidateProceduralNonOpaque 190 CandidateFrontFace 191 CommittedFrontFace 192 QueryFlags 195 QueryTMin 198
        CandidateT 199 CommittedT 200 CandidateInstanceIndex 201 CandidateInstanceId 202 CandidateGeometryIndex 203
        CandidatePrimitiveIndex 204 CommittedInstanceIndex 207 CommittedInstanceId 208 CommittedGeometryIndex 209
        CommittedPrimitiveIndex 210 CandidateHitGroupContribution 214 CommittedHitGroupContribution 215;
    "allocateRayQuery2"(I32[2]) -> I32, Writes, OPACITY_MICROMAPS: AllocateRayQuery2 258;

    "hitObject_TraceRay"(Handle, I32[5], F32[8], T) -> Hit, Writes, HIT_OBJECTS: HitTrace 262;
    "hitObject_FromRayQuery"(I32) -> Hit, State, HIT_OBJECTS: HitFromQuery 263;
    "hitObject_FromRayQueryWithAttrs"(I32[2], T) -> Hit, State, HIT_OBJECTS: HitFromQueryWithAttributes 264;
    "hitObject_MakeMiss"(I32[2], F32[8]) -> Hit, Pure, HIT_OBJECTS: HitMakeMiss 265;
    "hitObject_MakeNop"() -> Hit, Pure, HIT_OBJECTS: HitMakeNop 266;
    "hitObject_Invoke"(Hit, T) -> Void, Writes, HIT_OBJECTS: HitInvoke 267;
    "maybeReorderThread"(Hit, I32[2]) -> Void, Writes, REORDERING: MaybeReorderThread 268;
    "hitObject_StateScalar"(Hit) -> T, Pure, HIT_OBJECTS:
        HitIsMiss 269 HitIsHit 270 HitIsNop 271 HitFlags 272 HitTMin 273 HitT 274 HitGeometryIndex 281
        HitInstanceIndex 282 HitInstanceId 283 HitPrimitiveIndex 284 HitHitKind 285 HitShaderTableIndex 286;
    "hitObject_StateVector"(Hit, I32) -> T, Pure, HIT_OBJECTS:
        HitWorldOrigin 275 HitWorldDirection 276 HitObjectOrigin 277 HitObjectDirection 278;
    "hitObject_StateMatrix"(Hit, I32[2]) -> T, Pure, HIT_OBJECTS: HitObjectToWorld 279 HitWorldToObject 280;
    "hitObject_SetShaderTableIndex"(Hit, I32) -> Hit, Pure, HIT_OBJECTS: HitSetShaderTableIndex 287;
    "hitObject_LoadLocalRootTableConstant"(Hit, I32) -> I32, Resource, HIT_OBJECTS: HitRootConstant 288;
    "hitObject_Attributes"(Hit, T) -> Void, Writes, HIT_OBJECTS: HitAttributes 289;

    "createNodeInputRecordHandle"(I32) -> NodeRecords, Pure, NODES: CreateNodeInput 250;
    "createNodeOutputHandle"(I32) -> NodeOutput, Pure, NODES: CreateNodeOutput 247;
    "indexNodeHandle"(NodeOutput, I32) -> NodeOutput, Input, NODES: IndexNodeOutput 248;
    "annotateNodeHandle"(NodeOutput, NodeOutputInfo) -> NodeOutput, Input, NODES: AnnotateNodeOutput 249;
    "annotateNodeRecordHandle"(NodeRecords, NodeRecordsInfo) -> NodeRecords, Input, NODES: AnnotateNodeRecords 251;
    "allocateNodeOutputRecords"(NodeOutput, I32, I1) -> NodeRecords, Writes, NODES: AllocateNodeRecords 238;
    "getNodeRecordPtr"(NodeRecords, I32) -> T, Input, NODES: GetNodeRecord 239;
    "incrementOutputCount"(NodeOutput, I32, I1) -> Void, Writes, NODES: IncrementOutputCount 240;
    "outputComplete"(NodeRecords) -> Void, Writes, NODES: OutputComplete 241;
    "getInputRecordCount"(NodeRecords) -> I32, Resource, NODES: GetInputRecordCount 242;
    "finishedCrossGroupSharing"(NodeRecords) -> I1, Writes, NODES: FinishedCrossGroupSharing 243;
    "nodeOutputIsValid"(NodeOutput) -> I1, Resource, NODES: NodeOutputIsValid 252;
    "getRemainingRecursionLevels"() -> I32, Resource, NODES: GetRemainingRecursionLevels 253;
}
