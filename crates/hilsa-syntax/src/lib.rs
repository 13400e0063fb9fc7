//! Source files, preprocessor and parser of the hilsa HLSL compiler.
