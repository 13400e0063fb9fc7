// Being available is no substitute for a body.
__attribute__((availability(shadermodel, introduced = 6.0))) void early();

[numthreads(1, 1, 1)]
void main() {
    early(); // error: called but never defined
}
