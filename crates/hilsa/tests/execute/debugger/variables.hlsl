// A debugger shows each kind of variable, in each way that control can reach a line.
// DEBUGGER:

StructuredBuffer<int> In : register(t0);    // in: 3 1 2
RWStructuredBuffer<int> Out : register(u0); // out: 4 2 0 1 3 7 8 8 10 11 5 9

enum Side { Left = -1, Right = 1 };
struct Base { int id; };
struct Item : Base {
    float2 uv;
    uint low : 3;
    int high : 29;
    int2x2 grid;
    Side side;
    bool is_set;

    void shift(float by) {
        uv += by;
        Out[11] = id; // shows: by=0.5 this=9,1.5,2.5,5,-2,1,2,3,4,-1,1
    }
};

static int total = 1;

void add(inout int sum, int amount) {
    sum += amount;
    Out[amount + 5] = sum; // shows: sum=7 amount=0 | sum=8 amount=1 | sum=8 amount=2
}

[numthreads(1, 1, 1)]
void main() {
    int count = In[0];
    int shadowed = count + 1;
    Out[0] = shadowed; // shows: count=3 shadowed=4 total=1
    if (count > 2) {
        int shadowed = In[2];
        total = shadowed * 2;
        Out[1] = shadowed; // shows: shadowed=2 total=4
    } else {
        total = 100;
    }

    int sum = 0;
    for (int i = 0; i < count; i++) {
        sum += i;
        Out[2 + i] = sum; // shows: i=0 sum=0 shadowed=4 | i=1 sum=1 | i=2 sum=3 total=4
    }

    // The array is in memory, and so is what the callee's parameter names.
    int2 list[3] = {{7, 0}, {7, 0}, {6, 0}};
    list[In[1]].y = 5;
    for (int i = 0; i < count; i++) {
        int element = list[i].x;
        add(element, i);
        list[i].x = element;
    }
    [unroll] for (int step = 0; step < 2; step++) {
        int next = total + 6 + step;
        Out[8 + step] = next; // shows: step=0 next=10 | step=1 next=11
    }
    Out[10] = list[In[1]].y; // shows: list=7,0,8,5,8,0 sum=3

    Item item = (Item)0;
    item.id = count * 3;
    item.uv = float2(In[1], In[2]);
    item.low = 5;
    item.high = -In[2];
    item.grid = int2x2(1, 2, 3, 4);
    item.side = Left;
    item.is_set = count > 0;
    item.shift(0.5);
}
