//! Sizes the stack that lies in the module's memory, so that the engine's own stack runs out first.

const STACK_BYTES: usize = 16 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={STACK_BYTES}");
        // The names of functions would be a fifth of the download.
        println!("cargo::rustc-link-arg-cdylib=--strip-all");
    }
}
