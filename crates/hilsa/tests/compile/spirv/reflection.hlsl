// ARGS: -spirv -T ps_6_0 -fspv-reflect -fspv-entrypoint-name=shade -fspv-preserve-bindings -fspv-preserve-interface
// SPIRV: OpEntryPoint Fragment %main "shade"
// SPIRV: UserSemantic "TEXCOORD0"
// SPIRV: %Unused UserTypeGOOGLE "texture2dms:<float4,8>"
// SPIRV: OpDecorateId %Hits CounterBuffer %counter_var_Hits
Texture2DMS<float4, 8> Unused;
AppendStructuredBuffer<uint> Hits;

void main(float2 unread : TEXCOORD0) { Hits.Append(1); }
