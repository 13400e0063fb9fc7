//! Legalises and optimises hilsa's IR.
