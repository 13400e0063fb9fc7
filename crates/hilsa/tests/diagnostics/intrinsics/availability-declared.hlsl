// A declaration that states its availability is judged like an intrinsic, and needs no body for that.
// ARGS: -T cs_6_2

__attribute__((availability(shadermodel, introduced = 6.7))) float late(float x);
[[clang::availability(shadermodel, introduced = 6.0, environment = pixel)]] float shaded(float x);
float early(float x) __attribute__((availability(shadermodel, introduced = 6.0)));

struct Probe {
    float read() { return late(1); } // error: `late` needs shader model 6.7
};

static float initial = shaded(0); // error: `shaded` is not available in compute shaders

[numthreads(1, 1, 1)]
void main() {
    Probe probe;
    early(probe.read() + initial);
    if (false)
        late(2); // warning: `late` needs shader model 6.7
}
