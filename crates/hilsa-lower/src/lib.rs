//! Turns a checked HLSL program into hilsa's IR.
