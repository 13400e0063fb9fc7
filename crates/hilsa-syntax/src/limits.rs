//! How far the preprocessor and the parser go before they stop with an error.

/// Files included within one another.
pub const INCLUDE_DEPTH: usize = 200;

/// Times that a file is entered. One that its guard or `#pragma once` keeps out does not count.
pub const INCLUSIONS: usize = 1 << 18;

/// Bytes of source, counting a file each time that it is entered.
pub const SOURCE_BYTES: usize = 1 << 30;

/// Macro calls within the arguments of one another.
pub const MACRO_ARGUMENT_DEPTH: u32 = 512;

/// Tokens that macros take as arguments or produce, over the whole compile.
pub const MACRO_TOKENS: usize = 1 << 24;

/// Bytes of text that `#` and `##` produce, over the whole compile.
pub const MACRO_TEXT_BYTES: usize = 1 << 28;

/// Expressions, statements, types and declarations within one another. Chains such as `a + b + c` and `else if` are flat.
pub const NESTING: u32 = 1024;
