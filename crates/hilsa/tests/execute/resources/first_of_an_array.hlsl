StructuredBuffer<int> In[3] : register(t0);  // in: 1 | 20 | 300
RWStructuredBuffer<int> Out : register(u0); // out: 21 301 7

int sum_of_two(StructuredBuffer<int> all[]) {
    StructuredBuffer<int> first[2] = all;
    return first[0][0] + first[1][0];
}

int last_of_two(int all[]) {
    int copy[2] = all;
    return copy[1];
}

[numthreads(1, 1, 1)]
void main() {
    StructuredBuffer<int> shuffled[3] = { In[2], In[0], In[1] };
    int numbers[2] = { 6, 7 };
    Out[0] = sum_of_two(In);
    Out[1] = sum_of_two(shuffled);
    Out[2] = last_of_two(numbers);
}
