//! The SPIR-V back end of the hilsa HLSL compiler.
