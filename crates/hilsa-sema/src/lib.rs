//! Names, types, templates and language checks of the hilsa HLSL compiler.
