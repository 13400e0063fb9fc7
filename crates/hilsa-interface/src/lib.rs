//! What a host program sees of a shader: layouts, bindings and stage signatures.
