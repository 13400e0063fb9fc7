// ARGS: -T ps_6_1
float3 main(
    float3 first : SV_Barycentrics0,
    centroid float3 second : SV_Barycentrics1 // error: exactly one must be `noperspective`
) : SV_Target { return first + second; }
