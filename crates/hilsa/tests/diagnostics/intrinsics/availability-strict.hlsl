// Strict availability also checks what nothing calls, and declarations can state their own.
// ARGS: -T cs_6_5 -fhlsl-strict-availability

__attribute__((availability(shadermodel, introduced = 6.7))) float late(float x);
__attribute__((availability(shadermodel, introduced = 6.0, environment = pixel))) float shaded(float x);

float unreached(float x) {
    x += ddx(x);      // error: needs shader model 6.6 in compute shaders
    x += late(x);     // error: `late` needs shader model 6.7
    return shaded(x); // error: `shaded` is not available in compute shaders
}

[numthreads(1, 1, 1)]
void main() {}
