uint odd(uint n);
uint even(uint n) { return n ? odd(n - 1) : 1; } // error: `even` is recursive
uint odd(uint n) { return n ? even(n - 1) : 0; }

[numthreads(1, 1, 1)]
void main() { even(3); }
