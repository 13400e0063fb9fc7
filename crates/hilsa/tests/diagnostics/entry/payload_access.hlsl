// TARGET: dxil
// ARGS: -T lib_6_7
struct [raypayload] Payload {
    float fine : read(caller) : write(miss);
    float bare; // error: no access qualifiers
    float early : read(anyhit, caller) : write(closesthit); // error: written by no stage before it
    float lost : read(anyhit) : write(caller, miss); // error: read by no stage after it
};
struct Plain { float value; };

[shader("miss")] void missed(inout Plain payload) {} // error: marked `[raypayload]`
