//! The names under which libraries offer their functions and variables.

const MANGLED: &str = "\u{1}?";

/// The name inside a mangled one.
pub(crate) fn unmangled(symbol: &str) -> &str {
    symbol.strip_prefix(MANGLED).map_or(symbol, |rest| rest.split('@').next().unwrap_or(rest))
}

/// The symbol of the same function under another name, which may be a whole symbol.
pub(crate) fn renamed(symbol: &str, name: &str) -> String {
    if name.starts_with(MANGLED) { name.into() } else { symbol.replacen(unmangled(symbol), name, 1) }
}
