static RWBuffer<float> kept;

void clear(RWBuffer<float> target, uint at) { target[at] = 0; } // error: never assigned

[numthreads(1, 1, 1)]
void main() {
    RWBuffer<float> local;
    clear(local, 0);
    clear(local, 1);
    kept[0] = 1; // error: never assigned
}
