//! Finds the kind and extent of one token, in text without line continuations.

use crate::token::Kind;

const WORD_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

/// The token that starts at `start`, and where it ends.
#[inline(always)]
pub fn token(text: &str, start: usize) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let first = bytes[start];
    let at = |offset: usize| bytes.get(start + offset).copied().unwrap_or(0);
    let or_assignment = |plain, assignment| if at(1) == b'=' { (assignment, 2) } else { (plain, 1) };
    let (kind, length) = match first {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => return (Kind::Word, word_end(text, start + 1)),
        b'0'..=b'9' => return (Kind::Number, number_end(bytes, start)),
        b'.' if at(1).is_ascii_digit() => return (Kind::Number, number_end(bytes, start)),
        b'"' | b'\'' => return quoted(bytes, start),
        b'(' => (Kind::OpenParen, 1),
        b')' => (Kind::CloseParen, 1),
        b'[' => (Kind::OpenBracket, 1),
        b']' => (Kind::CloseBracket, 1),
        b'{' => (Kind::OpenBrace, 1),
        b'}' => (Kind::CloseBrace, 1),
        b',' => (Kind::Comma, 1),
        b';' => (Kind::Semicolon, 1),
        b'?' => (Kind::Question, 1),
        b'~' => (Kind::Tilde, 1),
        b'.' if at(1) == b'.' && at(2) == b'.' => (Kind::Ellipsis, 3),
        b'.' => (Kind::Dot, 1),
        b':' if at(1) == b':' => (Kind::ColonColon, 2),
        b':' => (Kind::Colon, 1),
        b'#' if at(1) == b'#' => (Kind::HashHash, 2),
        b'#' => (Kind::Hash, 1),
        b'+' if at(1) == b'+' => (Kind::PlusPlus, 2),
        b'+' => or_assignment(Kind::Plus, Kind::PlusEq),
        b'-' if at(1) == b'-' => (Kind::MinusMinus, 2),
        b'-' if at(1) == b'>' => (Kind::Arrow, 2),
        b'-' => or_assignment(Kind::Minus, Kind::MinusEq),
        b'&' if at(1) == b'&' => (Kind::AmpAmp, 2),
        b'&' => or_assignment(Kind::Amp, Kind::AmpEq),
        b'|' if at(1) == b'|' => (Kind::PipePipe, 2),
        b'|' => or_assignment(Kind::Pipe, Kind::PipeEq),
        b'<' if at(1) == b'<' && at(2) == b'=' => (Kind::ShlEq, 3),
        b'<' if at(1) == b'<' => (Kind::Shl, 2),
        b'<' => or_assignment(Kind::Less, Kind::LessEq),
        b'>' if at(1) == b'>' && at(2) == b'=' => (Kind::ShrEq, 3),
        b'>' if at(1) == b'>' => (Kind::Shr, 2),
        b'>' => or_assignment(Kind::Greater, Kind::GreaterEq),
        b'*' => or_assignment(Kind::Star, Kind::StarEq),
        b'/' => or_assignment(Kind::Slash, Kind::SlashEq),
        b'%' => or_assignment(Kind::Percent, Kind::PercentEq),
        b'^' => or_assignment(Kind::Caret, Kind::CaretEq),
        b'=' => or_assignment(Kind::Eq, Kind::EqEq),
        b'!' => or_assignment(Kind::Bang, Kind::BangEq),
        _ => return unusual(text, start),
    };
    (kind, start + length)
}

/// The kind of `text` if it is exactly one token.
pub fn whole(text: &str) -> Option<Kind> {
    let (kind, end) = token(text, 0);
    (end == text.len() && kind != Kind::Invalid).then_some(kind)
}

#[inline(always)]
fn word_end(text: &str, from: usize) -> usize {
    let end = ascii_word_end(text.as_bytes(), from);
    if text.as_bytes().get(end).is_some_and(|&byte| !byte.is_ascii() || WORD_BYTES[usize::from(byte)]) {
        any_word_end(text, end)
    } else {
        end
    }
}

/// Passes over ASCII letters, digits and underscores, eight at a time, but not over the last few bytes of the text.
#[inline(always)]
fn ascii_word_end(bytes: &[u8], mut end: usize) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    const HIGH: u64 = ONES * 0x80;
    // For bytes below 128, the high bit tells which lie in the range.
    let within = |bytes: u64, first: u8, last: u8| {
        (bytes + ONES * u64::from(0x80 - first)) & !(bytes + ONES * u64::from(0x7f - last))
    };
    while let Some(&chunk) = bytes.get(end..).and_then(<[u8]>::first_chunk) {
        let chunk = u64::from_le_bytes(chunk);
        let low = chunk & !HIGH;
        let inside = within(low | (ONES * 0x20), b'a', b'z') | within(low, b'0', b'9') | within(low, b'_', b'_');
        let outside = (!inside | chunk) & HIGH;
        if outside != 0 {
            return end + outside.trailing_zeros() as usize / 8;
        }
        end += 8;
    }
    end
}

#[cold]
fn any_word_end(text: &str, from: usize) -> usize {
    let ends_word = |c: char| !c.is_alphanumeric() && c != '_' && c != '$';
    text[from..].find(ends_word).map_or(text.len(), |length| from + length)
}

#[cold]
fn unusual(text: &str, start: usize) -> (Kind, usize) {
    match text[start..].chars().next() {
        Some(c) if c.is_alphabetic() => (Kind::Word, any_word_end(text, start)),
        c => (Kind::Invalid, start + c.map_or(1, char::len_utf8)),
    }
}

/// The end of a preprocessing number. Unlike C's, it stops before the swizzle of `1.xxx` and takes in `1.#INF`.
fn number_end(bytes: &[u8], start: usize) -> usize {
    let is_hex = matches!(bytes[start..], [b'0', b'x' | b'X', ..]);
    let mut end = start + 1;
    loop {
        match bytes[end..] {
            [b'0'..=b'9', ..] => end += 1,
            [b'.', b'x' | b'r', ..] => return end,
            [b'.', b'#', b'I', b'N', b'F', ..] => end += 5,
            [b'e' | b'E', b'+' | b'-', ..] if !is_hex => end += 2,
            [b'p' | b'P', b'+' | b'-', ..] if is_hex => end += 2,
            [byte, ..] if byte == b'.' || WORD_BYTES[usize::from(byte)] => end += 1,
            _ => return end,
        }
    }
}

/// A literal that its line does not close is invalid up to the line's end.
pub fn quoted(bytes: &[u8], start: usize) -> (Kind, usize) {
    let quote = bytes[start];
    let mut end = start + 1;
    loop {
        match bytes[end..] {
            [] | [b'\n' | b'\r', ..] | [b'\\', b'\n' | b'\r', ..] => return (Kind::Invalid, end),
            [b'\\', _, ..] => end += 2,
            [byte, ..] if byte == quote => return (if quote == b'"' { Kind::String } else { Kind::Char }, end + 1),
            _ => end += 1,
        }
    }
}
