//! The IR as text, for tests and for people who work on the compiler. `hilsa-ir-parser` reads it back.
//!
//! ```text
//! struct Light { color: f32x3, view: column_major f32x4x4 }
//! foreign.0 = 81 set "GLSL.std.450" argument literal 2u32 capability 52
//! global $weights.0: constant [f32; 2] = {0.25f32, 0.75f32}: [f32; 2]
//! entry 0 fn#0
//! export "symbol" fn#1
//! fn#0 main() -> void {
//!   %0: u32 = load varying.0: &input u32
//!   %1: f32 = call.2 %0, undef: f32 [precise]
//!   return
//! }
//! fn#2 imported(u32, f32) -> f32
//! ```
//!
//! Each line is one item, and one that starts with `;` is a comment. An operand is followed by its type where nothing
//! else gives that. Values, regions and functions are numbered in the order in which they appear, so leftovers in the
//! arenas do not show. Spans are left out.

mod names;
mod print;
mod symbols;

pub use names::Named;
