// A union has no layout, so nothing may hold one.
union Word { int whole; float real; };
RWStructuredBuffer<Word> Words; // error: values of a union are not supported

[numthreads(1, 1, 1)]
void main() { Words[0].whole = 1; }
