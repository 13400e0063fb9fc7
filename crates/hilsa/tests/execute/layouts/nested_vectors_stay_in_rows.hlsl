// ARGS: -spirv
// A struct starts a row if a vector within it would otherwise cross one, and so does each element of an array.
struct Mark { uint id; uint2 place; };
struct Line { uint id; uint2 from; uint2 to; };
struct Sheet { uint2 size; Mark mark; Line lines[2]; };
RWStructuredBuffer<Sheet> Sheets : register(u0); // out: 1 2 _ _  3 4 5 _  6 7 8 _ 9 10 _ _  11 12 13 _ 14 15 _ _

[numthreads(1, 1, 1)]
void main() {
    Sheet sheet = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
    Sheets[0] = sheet;
}
