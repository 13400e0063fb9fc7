template <typename T, uint N> T never_called(T value) {
    T copies[N];
    static const uint size = sizeof(T);
    copies[0] = found_by_argument(value.anything) + T::whatever + size;
    float2 pair = 0;
    pair.z = 1; // error: is not a swizzle
    return value * misspelt; // error: undeclared identifier `misspelt`
}

[numthreads(1, 1, 1)]
void main() {}
