// Each way of writing sampler feedback.
// ARGS: -T ps_6_5
// TARGET: dxil
// DXIL: @dx.op.writeSamplerFeedbackBias
// DXIL: @dx.op.writeSamplerFeedbackGrad
// DXIL: @dx.op.writeSamplerFeedbackLevel

FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> Levels;
FeedbackTexture2DArray<SAMPLER_FEEDBACK_MIP_REGION_USED> Regions;
Texture2D Image;
Texture2DArray Stack;
SamplerState Plain;

void main(float3 at : AT) {
    Levels.WriteSamplerFeedback(Image, Plain, at.xy, at.z);
    Levels.WriteSamplerFeedbackBias(Image, Plain, at.xy, at.z);
    Regions.WriteSamplerFeedbackGrad(Stack, Plain, at, at.xy, at.yz);
    Regions.WriteSamplerFeedbackLevel(Stack, Plain, at, 2);
}
