struct Empty {};
struct Holed {
    float before;
    Empty hole; // warning: starts a new row
    float after;
};

cbuffer Block { // warning: only some members
    groupshared float tile; // warning: takes room here
    Holed holed;
    float placed : packoffset(c0);
};

[numthreads(1, 1, 1)]
void main() {}
