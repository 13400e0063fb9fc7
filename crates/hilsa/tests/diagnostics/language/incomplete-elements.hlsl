struct Node {
    uint next;
    Node follow(StructuredBuffer<Node> nodes) { return nodes[next]; }
};

struct Later;
void visit(StructuredBuffer<Later> items);
StructuredBuffer<Later> early; // error: `Later` is incomplete
struct Later { Texture2D image; };
StructuredBuffer<Later> late;  // error: cannot hold `Later`

[numthreads(1, 1, 1)]
void main() {}
