//! Talks to the real `hilsa-lsp` as an editor would.

mod context;
mod editor;
mod features;
mod navigation;
mod robustness;
