// The flags of a barrier must suit each other and the stage.
// ARGS: -T vs_6_8

RWBuffer<uint> Out;

void main() {
    Barrier(ALL_MEMORY, DEVICE_SCOPE);
    Barrier(Out, DEVICE_SCOPE);
    Barrier(Out, GROUP_SYNC);          // error: needs a stage that runs in thread groups
    Barrier(0, DEVICE_SCOPE);          // error: needs memory that the device shares
    Barrier(NODE_INPUT_MEMORY, 0);     // error: needs a node shader
}
