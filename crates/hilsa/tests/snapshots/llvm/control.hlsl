// ARGS: -T vs_6_0 -emit-llvm
// Regions become blocks and phis, and signature elements go through intrinsics.
float2 main(float2 at : POSITION, int steps : STEPS) : OUT {
  [loop] for (int i = 0; i < steps; ++i) {
    [branch] switch (i) {
      case 1: case 2: at = saturate(at.yx); break;
      default: at = smoothstep(0, 2, at);
    }
  }
  return at;
}
