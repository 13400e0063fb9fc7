//! A fast HLSL compiler for SPIR-V and DXIL that takes DXC's command line.
