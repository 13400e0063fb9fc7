struct Limits { const uint2 size; };

[numthreads(1, 1, 1)]
void main() {
    Limits limits = {1, 2};
    limits.size.x = 3; // error: cannot write to a `const` field
}
