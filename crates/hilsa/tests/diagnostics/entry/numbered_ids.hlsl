[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID0,    // error: takes no index
          uint flat : SV_GroupIndex0) {} // error: takes no index
