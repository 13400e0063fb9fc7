// ARGS: -T lib_6_8
// TARGET: dxil
struct Item { uint number; };

[Shader("node")] [NodeLaunch("thread")]
void mismatched(DispatchNodeInputRecord<Item> input) {} // error: which a thread node cannot take

[Shader("node")] [NodeLaunch("thread")]
void doubled(ThreadNodeInputRecord<Item> first,
             ThreadNodeInputRecord<Item> second) {} // error: is a second input

[NodeIsProgramEntry] // error: needs `[shader("node")]`
[Shader("compute")] [NumThreads(1, 1, 1)] void plain() {}
