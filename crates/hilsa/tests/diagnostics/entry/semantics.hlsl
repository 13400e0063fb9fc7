// ARGS: -T ps_6_0
struct Inputs {
    int4 position : SV_Position; // error: must be a `float4`
    uint3 group : SV_GroupID; // error: is no input of a pixel shader
    uint view : SV_ViewID; // error: needs shader model 6.1
    float typo : SV_Positon; // error: no system value
    linear int whole : WHOLE; // error: cannot be interpolated
    float bare; // error: `inputs.bare` needs a semantic
};

float4 main(Inputs inputs) : SV_Target8 { return 0; } // error: at most 7
