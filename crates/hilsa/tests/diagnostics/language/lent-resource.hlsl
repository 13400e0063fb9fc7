RWBuffer<uint> First, Second;

void redirect(inout RWBuffer<uint> buffer) { buffer = Second; }

[numthreads(1, 1, 1)]
void main() {
    redirect(First); // error: cannot write to a resource that the host provides
}
