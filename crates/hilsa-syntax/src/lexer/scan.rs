//! Finds the kind and extent of one token, in text without line continuations.

use wide::u8x16;

use crate::token::Kind;

/// The text ahead, as far as one vector instruction looks.
pub type Window = [u8; 16];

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

/// The length of the word that starts `window`, if it is plain ASCII and plainly ends there.
#[inline(always)]
pub fn short_word(window: &Window) -> Option<usize> {
    if !window[0].is_ascii_alphabetic() {
        return None;
    }
    let length = ascii_word_length(window);
    window.get(length).is_some_and(|&next| next.is_ascii() && next != b'$' && next != b'\\').then_some(length)
}

/// The punctuator `first`, if it is plainly no start of something longer.
#[inline(always)]
pub fn lone_punctuator(first: u8, next: u8) -> Option<Kind> {
    /// Bytes that start longer tokens or comments, with all that may follow one of them there.
    const STARTS: [(&str, &str); 2] = [("+-*/%&|^<>=!:", "=+-&|<>:/*\\"), (".", ".0123456789\\")];
    /// For each byte: its punctuator, and one bit for each row of `STARTS` in which it starts and follows.
    const TABLE: [(Option<Kind>, u8, u8); 256] = {
        let mut table = [(None, 0, 0); 256];
        let mut index = 0;
        while index < Kind::PUNCTUATORS.len() {
            if let (kind, &[byte]) = (Kind::PUNCTUATORS[index].0, Kind::PUNCTUATORS[index].1.as_bytes())
                && byte != b'#'
            {
                table[byte as usize].0 = Some(kind);
            }
            index += 1;
        }
        let mut row = 0;
        while row < STARTS.len() {
            let (mut starts, mut follows) = (STARTS[row].0.as_bytes(), STARTS[row].1.as_bytes());
            while let [byte, rest @ ..] = starts {
                (table[*byte as usize].1, starts) = (1 << row, rest);
            }
            while let [byte, rest @ ..] = follows {
                (table[*byte as usize].2, follows) = (table[*byte as usize].2 | 1 << row, rest);
            }
            row += 1;
        }
        table
    };
    let (kind, starts, _) = TABLE[usize::from(first)];
    kind.filter(|_| starts & TABLE[usize::from(next)].2 == 0)
}

/// How many blanks and line breaks start `window`, and whether a line break is among them.
#[inline(always)]
pub fn spaces(window: &Window) -> (usize, bool) {
    let is = |byte| u8x16::new(*window).cmp_eq(u8x16::splat(byte));
    let breaks = is(b'\n') | is(b'\r');
    let length = (breaks | is(b' ') | is(b'\t')).move_mask().trailing_ones();
    (length as usize, breaks.move_mask().trailing_zeros() < length)
}

/// Where one of `wanted` first stands. The searches are too short for `memchr`, which first asks the processor what it
/// can do; in a virtual machine that takes longer than lexing a small shader.
#[inline(always)]
pub fn first_of<const N: usize>(wanted: [u8; N], bytes: &[u8]) -> Option<usize> {
    let (windows, rest) = bytes.as_chunks();
    for (index, &window) in windows.iter().enumerate() {
        let found =
            wanted.iter().fold(u8x16::ZERO, |found, &byte| found | u8x16::new(window).cmp_eq(u8x16::splat(byte)));
        // Without vector instructions, wide 0.7's `any` overlooks two of the bytes.
        if found.move_mask() != 0 {
            return Some(index * size_of::<Window>() + found.move_mask().trailing_zeros() as usize);
        }
    }
    Some(bytes.len() - rest.len() + rest.iter().position(|byte| wanted.contains(byte))?)
}

/// How many ASCII letters, digits and underscores start `window`.
#[inline(always)]
fn ascii_word_length(window: &Window) -> usize {
    let within = |bytes: u8x16, first, last| bytes.max(u8x16::splat(first)).min(u8x16::splat(last)).cmp_eq(bytes);
    let bytes = u8x16::new(*window);
    let letters = within(bytes | u8x16::splat(0x20), b'a', b'z');
    (letters | within(bytes, b'0', b'9') | bytes.cmp_eq(u8x16::splat(b'_'))).move_mask().trailing_ones() as usize
}

#[inline(always)]
fn word_end(text: &str, mut end: usize) -> usize {
    let bytes = text.as_bytes();
    while let Some(window) = bytes[end..].first_chunk() {
        let length = ascii_word_length(window);
        end += length;
        if length < window.len() {
            break;
        }
    }
    let goes_on = bytes.get(end).is_some_and(|&byte| !byte.is_ascii() || WORD_BYTES[usize::from(byte)]);
    if goes_on { any_word_end(text, end) } else { end }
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
fn quoted(bytes: &[u8], start: usize) -> (Kind, usize) {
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

#[test]
fn the_short_cut_for_punctuators_agrees_with_the_long_way() {
    for (first, next) in (0..128).flat_map(|first| (0..128).map(move |next| (first, next))) {
        let text = String::from_utf8(vec![first, next, next]).unwrap();
        assert!(lone_punctuator(first, next).is_none_or(|kind| token(&text, 0) == (kind, 1)), "{text:?}");
    }
    assert_eq!(lone_punctuator(b'.', b'x'), Some(Kind::Dot));
}
