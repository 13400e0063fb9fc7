// ARGS: -T cs_6_0
// ARGS: -T cs_6_6
// Accesses to neighbouring words merge in either order, but not across a store that they could see.
struct Item { uint a, b, c, d, e; };
StructuredBuffer<Item> items : register(t0);   // in: 0*5 1 2 3 4 5
ByteAddressBuffer words : register(t1);        // in: 1 20 30 40 50
RWByteAddressBuffer changed : register(u0);    // in: 7 8 9 10 0*4 out: 7 7 9 10 7 7 30 2
RWStructuredBuffer<Item> Out : register(u1);   // out: _*5 3 2 1 45 9020

[numthreads(1, 1, 1)]
void main() {
  uint one = words.Load(0), at = one * 4;
  uint c = items[one].c, b = items[one].b, a = items[one].a, d = items[one].d, e = items[one].e;
  uint third = words.Load(at + 4), second = words.Load(at), rest = words.Load(at + 8) + words.Load(at + 12);
  Out[one].b = b;
  Out[one].a = c;
  Out[one].c = a;
  Out[one].d = 10 * d + e;
  Out[one].e = 100 * rest + second;

  uint before = changed.Load(at - 4);
  changed.Store(at, before);
  changed.Store(at + 12, before);
  changed.Store(at + 16, changed.Load(at));
  changed.Store(at + 24, 1);
  changed.Store(at + 20, third);
  changed.Store(at + 24, 2);
}
