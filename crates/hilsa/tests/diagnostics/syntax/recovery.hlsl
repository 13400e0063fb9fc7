// Each mistake is reported once, and what it declared stays usable.
static int limit = 1 +; // error: expected an expression
struct Counter {
  public: // error: access specifiers
  int count // error: expected `;`
  int step;
};
void bump(Counter& counter) { counter.count += counter.step; } // error: no references

[numthreads(1, 1, 1)]
void main() {
  Counter counter = { limit, 2f }; // error: invalid suffix
  for (int i = 0; i < ; ++i) bump(counter); // error: expected an expression
  bump(counter) // error: expected `;`
  undeclared(); // error: undeclared
}
