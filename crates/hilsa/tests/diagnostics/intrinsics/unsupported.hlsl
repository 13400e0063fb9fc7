// What is refused only where an entry point reaches it.

void unreached() { abort(); }

[numthreads(1, 1, 1)]
void main() {
    abort(); // error: `abort` does not exist in shader model 6
}
