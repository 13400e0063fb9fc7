// Only the leaves that the cast keeps are written.
struct Pair { int first[2]; int second; };
RWStructuredBuffer<int> Out : register(u0); // out: 8 9 7 7 5 2 3

[numthreads(1, 1, 1)]
void main() {
    int four[4] = {7, 7, 7, 7}, two[2] = {8, 9};
    (int[2])four = two;
    for (uint i = 0; i < 4; i++) Out[i] = four[i];
    Pair pair = {1, 2, 3};
    (int)pair = 5;
    Out[4] = pair.first[0];
    Out[5] = pair.first[1];
    Out[6] = pair.second;
}
