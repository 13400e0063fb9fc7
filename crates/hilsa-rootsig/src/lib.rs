//! Parses, checks and serialises Direct3D 12 root signatures.
