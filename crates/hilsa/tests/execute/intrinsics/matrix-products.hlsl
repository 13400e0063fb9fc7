// Every form of `mul`, on shapes and element types that are matrices in the IR and on those that are not.

StructuredBuffer<int> In : register(t0); // in: 1
RWStructuredBuffer<int> Out : register(u0);
// out: 22 28 49 64   9 12 15   14 32   2 12   14   3 4 6 8   22 28   1 4 2 5 3 6
// out: 22 28 49 64   9 12 15   14 32   2 12   14   3 4 6 8   22 28   1 4 2 5 3 6
// out: -2 6 5

static uint next = 0;
void put(int value) { Out[next++] = value; }
void put(int2 value) { put(value.x); put(value.y); }
void put(int3 value) { put(value.xy); put(value.z); }

template <typename T> void products(T one) {
    matrix<T, 2, 3> wide = matrix<T, 2, 3>(1, 2, 3, 4, 5, 6) * one;
    matrix<T, 3, 2> tall = matrix<T, 3, 2>(1, 2, 3, 4, 5, 6) * one;
    vector<T, 3> three = wide[0];

    matrix<T, 2, 2> square = mul(wide, tall);
    put((int2)square[0]);
    put((int2)square[1]);
    put((int3)mul(three.xy, wide));
    put((int2)mul(wide, three));
    put((int)mul(2 * one, wide)._11);
    put((int)mul(wide, 2 * one)._23);
    put((int)mul(three, three));

    matrix<T, 2, 2> outer = mul(matrix<T, 2, 1>(three.xy), matrix<T, 1, 2>(tall[1]));
    put((int2)outer[0]);
    put((int2)outer[1]);
    put((int2)mul(matrix<T, 1, 3>(three), tall)[0]);

    matrix<T, 3, 2> flipped = transpose(wide);
    for (int row = 0; row < 3; ++row)
        put((int2)flipped[row]);
}

[numthreads(1, 1, 1)]
void main() {
    products<float>(In[0]);
    products<int>(In[0]);

    float one = In[0];
    put((int)round(determinant(float2x2(one, 2, 3, 4))));
    put((int)round(determinant(float3x3(one, 7, 8, 0, 2, 9, 0, 0, 3))));
    put((int)determinant(float1x1(5 * one)));
}
