//! Derives a shader's host interface from a checked HLSL program.
