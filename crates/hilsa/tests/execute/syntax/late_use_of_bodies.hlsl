// The syntax of a checked body is reused for the next one, but never what a later line may still need.
RWStructuredBuffer<int> Out : register(u0); // out: 12 30 7 5

template <typename T> int call(T object) { return object.value(); }

struct Mixed {
  int plain(int a = 10) { return a + 2; }
  template <int N> int scaled() { return N * plain(8); }
  int other() { return 1 + 2 + 3 + 4; }
};

int with_local_type() {
  struct Local { int value(int fallback = 3 + 4) { return fallback; } };
  Local object;
  return call(object);
}

int with_default(int a = 2 + 3) { return a; }
int filler(int a) { return a * a + a * (a - 1) + (a << 2) + (a | 6) + (a & 9); }

[numthreads(1, 1, 1)]
void main() {
  Mixed mixed;
  Out[0] = mixed.plain();
  Out[1] = mixed.scaled<3>();
  Out[2] = with_local_type();
  Out[3] = with_default();
}
