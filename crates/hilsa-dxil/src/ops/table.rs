//! The operations of DXIL 1.8 that HLSL can reach.

use super::{Behaviour, Row, StageMask};

const fn any_of(stages: &[StageMask]) -> StageMask {
    match stages {
        [] => StageMask::empty(),
        [first, rest @ ..] => first.union(any_of(rest)),
    }
}

const ALL: StageMask = StageMask::all();
const PIXEL: StageMask = StageMask::PIXEL;
const VERTEX: StageMask = StageMask::VERTEX;
const GEOMETRY: StageMask = StageMask::GEOMETRY;
const HULL: StageMask = StageMask::HULL;
const DOMAIN: StageMask = StageMask::DOMAIN;
const MESH: StageMask = StageMask::MESH;
const AMPLIFICATION: StageMask = StageMask::AMPLIFICATION;
const ANY_HIT: StageMask = StageMask::ANY_HIT;
const GROUPED: StageMask = StageMask::GROUPED;
const TESSELLATION: StageMask = HULL.union(DOMAIN);
const PRIMITIVES: StageMask = TESSELLATION.union(GEOMETRY);
const VIEWS: StageMask = any_of(&[PRIMITIVES, VERTEX, PIXEL, MESH]);
const FEEDBACK: StageMask = PIXEL.union(StageMask::LIBRARY);
const QUADS: StageMask = FEEDBACK.union(GROUPED);
const INTERSECTION: StageMask = StageMask::INTERSECTION.union(StageMask::LIBRARY);
const HIT: StageMask = any_of(&[INTERSECTION, ANY_HIT, StageMask::CLOSEST_HIT]);
const RAY: StageMask = HIT.union(StageMask::MISS);
const TRACERS: StageMask =
    any_of(&[StageMask::LIBRARY, StageMask::RAY_GENERATION, StageMask::CLOSEST_HIT, StageMask::MISS]);
const CALLERS: StageMask = TRACERS.union(StageMask::CALLABLE);
const RAY_TRACING: StageMask = RAY.union(CALLERS);

macro_rules! operations {
    ($($name:literal $signature:literal $behaviour:ident $model:literal $stages:ident: $($op:ident $code:literal)+;)*) => {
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
                    $($(Self::$op)|+ => &Row {
                        name: $name,
                        signature: $signature,
                        behaviour: Behaviour::$behaviour,
                        model: $model,
                        stages: $stages,
                    },)*
                }
            }
        }
    };
}

operations! {
    "unary" "o o" Pure 0 ALL: FAbs 6 Saturate 7 Cos 12 Sin 13 Tan 14 Acos 15 Asin 16 Atan 17 Hcos 18 Hsin 19 Htan 20
        Exp 21 Frc 22 Log 23 Sqrt 24 Rsqrt 25 RoundToEven 26 RoundDown 27 RoundUp 28 RoundToZero 29 Bfrev 30;
    "isSpecialFloat" "t o" Pure 0 ALL: IsNan 8 IsInf 9 IsFinite 10;
    "unaryBits" "i o" Pure 0 ALL: Countbits 31 FirstbitLo 32 FirstbitHi 33 FirstbitSHi 34;
    "binary" "o oo" Pure 0 ALL: FMax 35 FMin 36 IMax 37 IMin 38 UMax 39 UMin 40;
    "tertiary" "o ooo" Pure 0 ALL: FMad 46 Fma 47 IMad 48 UMad 49 Msad 50;
    "dot2" "o oooo" Pure 0 ALL: Dot2 54;
    "dot3" "o oooooo" Pure 0 ALL: Dot3 55;
    "dot4" "o oooooooo" Pure 0 ALL: Dot4 56;
    "makeDouble" "o ii" Pure 0 ALL: MakeDouble 101;
    "splitDouble" "S o" Pure 0 ALL: SplitDouble 102;
    "legacyF32ToF16" "i f" Pure 0 ALL: LegacyF32ToF16 130;
    "legacyF16ToF32" "f i" Pure 0 ALL: LegacyF16ToF32 131;
    "dot2AddHalf" "o ohhhh" Pure 4 ALL: Dot2AddHalf 162;
    "dot4AddPacked" "o oii" Pure 4 ALL: Dot4AddI8Packed 163 Dot4AddU8Packed 164;
    "unpack4x8" "V bi" Pure 6 ALL: Unpack4x8 219;
    "pack4x8" "i boooo" Pure 6 ALL: Pack4x8 220;
    "unary" "o o" Derivative 0 QUADS: DerivCoarseX 83 DerivCoarseY 84 DerivFineX 85 DerivFineY 86;

    "createHandle" "r biit" Resource 0 ALL: CreateHandle 57;
    "createHandleForLib" "r o" Resource 3 ALL: CreateHandleForLib 160;
    "annotateHandle" "r rA" Pure 6 ALL: AnnotateHandle 216;
    "createHandleFromBinding" "r Bit" Pure 6 ALL: CreateHandleFromBinding 217;
    "createHandleFromHeap" "r itt" Pure 6 ALL: CreateHandleFromHeap 218;

    "cbufferLoadLegacy" "C ri" Resource 0 ALL: CBufferLoadLegacy 59;
    "bufferLoad" "R rii" Resource 0 ALL: BufferLoad 68;
    "bufferStore" "v riioooob" Writes 0 ALL: BufferStore 69;
    // A linker translates these for earlier models, so they ask for none.
    "rawBufferLoad" "R riibi" Resource 0 ALL: RawBufferLoad 139;
    "rawBufferStore" "v riioooobi" Writes 0 ALL: RawBufferStore 140;
    "bufferUpdateCounter" "i rb" Writes 0 ALL: BufferUpdateCounter 70;
    "checkAccessFullyMapped" "t o" Resource 0 ALL: CheckAccessFullyMapped 71;
    "getDimensions" "D ri" Resource 0 ALL: GetDimensions 72;
    "atomicBinOp" "o riiiio" Writes 0 ALL: AtomicBinOp 78;
    "atomicCompareExchange" "o riiioo" Writes 0 ALL: AtomicCompareExchange 79;
    "barrier" "v i" Barrier 0 ALL: Barrier 80;

    "sample" "R rrffffiiif" Gradient 0 QUADS: Sample 60;
    "sampleBias" "R rrffffiiiff" Gradient 0 QUADS: SampleBias 61;
    "sampleLevel" "R rrffffiiif" Resource 0 ALL: SampleLevel 62;
    "sampleGrad" "R rrffffiiifffffff" Resource 0 ALL: SampleGrad 63;
    "sampleCmp" "R rrffffiiiff" Gradient 0 QUADS: SampleCmp 64;
    "sampleCmpLevelZero" "R rrffffiiif" Resource 0 ALL: SampleCmpLevelZero 65;
    "sampleCmpLevel" "R rrffffiiiff" Resource 7 ALL: SampleCmpLevel 224;
    "sampleCmpGrad" "R rrffffiiiffffffff" Resource 8 ALL: SampleCmpGrad 254;
    "sampleCmpBias" "R rrffffiiifff" Gradient 8 QUADS: SampleCmpBias 255;
    "textureLoad" "R riiiiiii" Resource 0 ALL: TextureLoad 66;
    "textureStore" "v riiioooob" Writes 0 ALL: TextureStore 67;
    "textureStoreSample" "v riiioooobi" Writes 7 ALL: TextureStoreSample 225;
    "textureGather" "R rrffffiii" Resource 0 ALL: TextureGather 73;
    "textureGatherCmp" "R rrffffiiif" Resource 0 ALL: TextureGatherCmp 74;
    "textureGatherRaw" "R rrffffii" Resource 7 ALL: TextureGatherRaw 223;
    "texture2DMSGetSamplePosition" "P ri" Resource 0 ALL: Texture2DMsGetSamplePosition 75;
    "calculateLOD" "o rrooot" Gradient 0 QUADS: CalculateLod 81;
    "writeSamplerFeedback" "v rrrfffff" Writes 5 FEEDBACK: WriteSamplerFeedback 174;
    "writeSamplerFeedbackBias" "v rrrffffff" Writes 5 FEEDBACK: WriteSamplerFeedbackBias 175;
    "writeSamplerFeedbackLevel" "v rrrfffff" Writes 5 ALL: WriteSamplerFeedbackLevel 176;
    "writeSamplerFeedbackGrad" "v rrrfffffffffff" Writes 5 ALL: WriteSamplerFeedbackGrad 177;

    "loadInput" "o iibi" Input 0 ALL: LoadInput 4;
    "storeOutput" "v iibo" Writes 0 ALL: StoreOutput 5;
    "loadOutputControlPoint" "o iibi" Input 0 TESSELLATION: LoadOutputControlPoint 103;
    "loadPatchConstant" "o iib" Input 0 TESSELLATION: LoadPatchConstant 104;
    "storePatchConstant" "v iibo" Writes 0 HULL: StorePatchConstant 106;
    "storeVertexOutput" "v iiboi" Writes 5 MESH: StoreVertexOutput 171;
    "storePrimitiveOutput" "v iiboi" Writes 5 MESH: StorePrimitiveOutput 172;
    "evalSnapped" "o iibii" Input 0 PIXEL: EvalSnapped 87;
    "evalSampleIndex" "o iibi" Input 0 PIXEL: EvalSampleIndex 88;
    "evalCentroid" "o iib" Input 0 PIXEL: EvalCentroid 89;
    "attributeAtVertex" "o iibb" Input 1 PIXEL: AttributeAtVertex 137;

    "sampleIndex" "o " Input 0 PIXEL: SampleIndex 90;
    "coverage" "o " Input 0 PIXEL: Coverage 91;
    "innerCoverage" "o " Input 0 PIXEL: InnerCoverage 92;
    "threadId" "o i" Input 0 GROUPED: ThreadId 93;
    "groupId" "o i" Input 0 GROUPED: GroupId 94;
    "threadIdInGroup" "o i" Input 0 GROUPED: ThreadIdInGroup 95;
    "flattenedThreadIdInGroup" "o " Input 0 GROUPED: FlattenedThreadIdInGroup 96;
    "gsInstanceID" "o " Input 0 GEOMETRY: GsInstanceId 100;
    "domainLocation" "o b" Input 0 DOMAIN: DomainLocation 105;
    "outputControlPointID" "o " Input 0 HULL: OutputControlPointId 107;
    "primitiveID" "o " Input 0 PRIMITIVES: PrimitiveId 108;
    "viewID" "o " Input 1 VIEWS: ViewId 138;
    "startVertexLocation" "o " Input 8 VERTEX: StartVertexLocation 256;
    "startInstanceLocation" "o " Input 8 VERTEX: StartInstanceLocation 257;

    "discard" "v t" Writes 0 PIXEL: Discard 82;
    "isHelperLane" "o " Lane 6 ALL: IsHelperLane 221;
    "renderTargetGetSamplePosition" "P i" Resource 0 PIXEL: RenderTargetGetSamplePosition 76;
    "renderTargetGetSampleCount" "i " Resource 0 PIXEL: RenderTargetGetSampleCount 77;
    "emitStream" "v b" Writes 0 GEOMETRY: EmitStream 97;
    "cutStream" "v b" Writes 0 GEOMETRY: CutStream 98;
    "setMeshOutputCounts" "v ii" Writes 5 MESH: SetMeshOutputCounts 168;
    "emitIndices" "v iiii" Writes 5 MESH: EmitIndices 169;
    "getMeshPayload" "o " Resource 5 MESH: GetMeshPayload 170;
    "dispatchMesh" "v iiio" Writes 5 AMPLIFICATION: DispatchMesh 173;

    "waveIsFirstLane" "t " Wave 0 ALL: WaveIsFirstLane 110;
    "waveGetLaneIndex" "i " State 0 ALL: WaveGetLaneIndex 111;
    "waveGetLaneCount" "i " Input 0 ALL: WaveGetLaneCount 112;
    "waveAnyTrue" "t t" Wave 0 ALL: WaveAnyTrue 113;
    "waveAllTrue" "t t" Wave 0 ALL: WaveAllTrue 114;
    "waveActiveAllEqual" "t o" Wave 0 ALL: WaveActiveAllEqual 115;
    "waveActiveBallot" "4 t" Wave 0 ALL: WaveActiveBallot 116;
    "waveReadLaneAt" "o oi" Wave 0 ALL: WaveReadLaneAt 117;
    "waveReadLaneFirst" "o o" Wave 0 ALL: WaveReadLaneFirst 118;
    "waveActiveOp" "o obb" Wave 0 ALL: WaveActiveOp 119;
    "waveActiveBit" "o ob" Wave 0 ALL: WaveActiveBit 120;
    "wavePrefixOp" "o obb" Wave 0 ALL: WavePrefixOp 121;
    "waveAllOp" "i t" Wave 0 ALL: WaveAllBitCount 135;
    "wavePrefixOp" "i t" Wave 0 ALL: WavePrefixBitCount 136;
    "waveMatch" "4 o" Wave 5 ALL: WaveMatch 165;
    "waveMultiPrefixOp" "o oiiiibb" Wave 5 ALL: WaveMultiPrefixOp 166;
    "waveMultiPrefixBitCount" "i tiiii" Wave 5 ALL: WaveMultiPrefixBitCount 167;
    "quadReadLaneAt" "o oi" Wave 0 QUADS: QuadReadLaneAt 122;
    "quadOp" "o ob" Wave 0 QUADS: QuadOp 123;
    "quadVote" "t ob" Wave 0 QUADS: QuadVote 222;

    "instanceID" "o " Input 3 HIT: InstanceId 141;
    "instanceIndex" "o " Input 3 HIT: InstanceIndex 142;
    "hitKind" "o " Input 3 HIT: HitKind 143;
    "rayFlags" "o " Input 3 RAY: RayFlags 144;
    "dispatchRaysIndex" "o b" Input 3 RAY_TRACING: DispatchRaysIndex 145;
    "dispatchRaysDimensions" "o b" Input 3 RAY_TRACING: DispatchRaysDimensions 146;
    "worldRayOrigin" "o b" Input 3 RAY: WorldRayOrigin 147;
    "worldRayDirection" "o b" Input 3 RAY: WorldRayDirection 148;
    "objectRayOrigin" "o b" Input 3 HIT: ObjectRayOrigin 149;
    "objectRayDirection" "o b" Input 3 HIT: ObjectRayDirection 150;
    "objectToWorld" "o ib" Input 3 HIT: ObjectToWorld 151;
    "worldToObject" "o ib" Input 3 HIT: WorldToObject 152;
    "rayTMin" "o " Input 3 RAY: RayTMin 153;
    "rayTCurrent" "o " State 3 RAY: RayTCurrent 154;
    "primitiveIndex" "o " Input 3 HIT: PrimitiveIndex 161;
    "geometryIndex" "o " Input 5 HIT: GeometryIndex 213;
    "ignoreHit" "v " Ends 3 ANY_HIT: IgnoreHit 155;
    "acceptHitAndEndSearch" "v " Ends 3 ANY_HIT: AcceptHitAndEndSearch 156;
    "traceRay" "v riiiiiffffffffo" Writes 3 TRACERS: TraceRay 157;
    "reportHit" "t fio" Writes 3 INTERSECTION: ReportHit 158;
    "callShader" "v io" Writes 3 CALLERS: CallShader 159;

    "allocateRayQuery" "i i" Writes 5 ALL: AllocateRayQuery 178;
    "rayQuery_TraceRayInline" "v iriiffffffff" Writes 5 ALL: QueryTrace 179;
    "rayQuery_Proceed" "o i" Writes 5 ALL: QueryProceed 180;
    "rayQuery_Abort" "v i" Writes 5 ALL: QueryAbort 181;
    "rayQuery_CommitNonOpaqueTriangleHit" "v i" Writes 5 ALL: QueryCommitTriangle 182;
    "rayQuery_CommitProceduralPrimitiveHit" "v if" Writes 5 ALL: QueryCommitProcedural 183;
    "rayQuery_StateMatrix" "o iib" State 5 ALL: CandidateObjectToWorld 186 CandidateWorldToObject 187
        CommittedObjectToWorld 188 CommittedWorldToObject 189;
    "rayQuery_StateVector" "o ib" State 5 ALL: CandidateBarycentrics 193 CommittedBarycentrics 194
        QueryWorldOrigin 196 QueryWorldDirection 197 CandidateObjectOrigin 205 CandidateObjectDirection 206
        CommittedObjectOrigin 211 CommittedObjectDirection 212;
    "rayQuery_StateScalar" "o i" State 5 ALL: CommittedStatus 184 CandidateType 185 CandidateProceduralNonOpaque 190
        CandidateFrontFace 191 CommittedFrontFace 192 QueryFlags 195 QueryTMin 198 CandidateT 199 CommittedT 200
        CandidateInstanceIndex 201 CandidateInstanceId 202 CandidateGeometryIndex 203 CandidatePrimitiveIndex 204
        CommittedInstanceIndex 207 CommittedInstanceId 208 CommittedGeometryIndex 209 CommittedPrimitiveIndex 210
        CandidateHitGroupContribution 214 CommittedHitGroupContribution 215;
}
