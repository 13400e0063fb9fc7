// The methods of a template need a place for an output, like any other function.
template <typename T> struct Source {
    void give(out T value) { value = 1; }
};

[numthreads(1, 1, 1)]
void main() {
    Source<float> source;
    source.give(2.0f); // error: give
}
