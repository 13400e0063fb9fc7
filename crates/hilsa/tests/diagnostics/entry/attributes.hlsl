// TARGET: dxil
// ARGS: -T lib_6_6
[shader("compute")] void bare() {} // error: needs a `numthreads`
[shader("compute")] [numthreads(0, 1, 1)] void none() {} // error: from 1 to 1024
[shader("compute")] [numthreads(64, 32, 1)] void crowd() {} // error: at most 1024 threads
[shader("compute")] [numthreads(1, 1, 65)] void deep() {} // error: at most 64
[shader("compute")] [numthreads(1, 1, 1)] [WaveSize(12)] void odd() {} // error: power of two
[shader("compute")] [numthreads(1, 1, 1)] [WaveSize(8, 16)] void ranged() {} // error: shader model 6.8
[shader("pixel")] [numthreads(1, 1, 1)] void grouped() {} // error: does not apply to a pixel shader
[shader("miss")] void missed(float distance) {} // error: `inout`
