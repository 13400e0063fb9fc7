// Each buffer has a counter of its own.

ConsumeStructuredBuffer<uint> Pending : register(u0); // in: 5 6 7  counter-in: 3  counter-out: 1
AppendStructuredBuffer<uint> Done : register(u1);     // out: _ 70 60  counter-in: 1  counter-out: 3

[numthreads(1, 1, 1)]
void main() {
    Done.Append(10 * Pending.Consume());
    Done.Append(10 * Pending.Consume());
}
