// ARGS: -T lib_6_8
// A fault elsewhere does not hide those of attributes.
[shader("compute")] [numthreads(1.5, 1, 1)] void split() {}             // error: must be integers
[shader("compute")] [numthreads(0, 1, 1)] void none() {}                // error: from 1 to 1024
[shader("compute")] [numthreads(1, 1, 1)] [WaveSize(8, 4)] void odd() {} // error: above the smallest
