// A union is one leaf, which no cast converts.
union Word { int whole; float real; };
struct Tagged { Word word; int tag; };
struct Pair { int first, second; };

_Static_assert(__builtin_hlsl_is_scalarized_layout_compatible(Word[1], Word), "one leaf");
_Static_assert(!__builtin_hlsl_is_scalarized_layout_compatible(Tagged, Pair), "not its first member");

void convert(Tagged tagged, Pair pair) {
    Tagged copy = { tagged.word, 1 };
    Tagged spread = { 1, 2.0, 3 }; // error: expected 2, found 3
    pair = (Pair)tagged;           // error: cannot convert
    tagged = (Tagged)pair;         // error: cannot convert
    tagged = (Tagged)0;            // error: cannot convert
    uint size = sizeof(Tagged);    // error: size of a union
}

[numthreads(1, 1, 1)]
void main() {}
