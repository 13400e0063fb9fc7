//! The DXIL back end of the hilsa HLSL compiler.
