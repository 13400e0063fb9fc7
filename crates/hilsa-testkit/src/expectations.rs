//! Searches a disassembly for the text that a test expects.

use crate::Result;

/// `%$name` stands for an id, which must be the same wherever that name stands in a sequence.
const VARIABLE: &str = "%$";

type Bindings<'a> = Vec<(&'a str, &'a str)>;

/// Describes each expectation that does not hold. They come as a directive's suffix and its pattern.
pub fn mistakes<'a>(expectations: impl Iterator<Item = (&'a str, &'a str)>, disassembly: &str) -> Result<String> {
    let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines: Vec<String> = disassembly.lines().map(squeeze).collect();
    let (mut sequences, mut mistakes) = (Vec::<Vec<String>>::new(), String::new());
    for (suffix, pattern) in expectations {
        match suffix {
            "-THEN" => sequences.last_mut().ok_or("a THEN line needs a line to follow")?.push(squeeze(pattern)),
            "-NOT" if has_sequence(&[squeeze(pattern)], &lines, &Vec::new()) => {
                mistakes += &format!("present: {pattern}\n");
            }
            "-NOT" => {}
            _ => sequences.push(vec![squeeze(pattern)]),
        }
    }
    for sequence in sequences {
        if let Some(last) = (0..sequence.len()).find(|&last| !has_sequence(&sequence[..=last], &lines, &Vec::new())) {
            mistakes += &format!("missing: {}\n", sequence[..=last].join("\n   then: "));
        }
    }
    Ok(mistakes)
}

/// Whether each pattern matches a line below that of the one before.
fn has_sequence<'a>(patterns: &'a [String], lines: &'a [String], bindings: &Bindings<'a>) -> bool {
    let [pattern, rest @ ..] = patterns else { return true };
    for (number, line) in lines.iter().enumerate() {
        let Some(extended) = find(pattern, line, bindings) else { continue };
        let found = has_sequence(rest, &lines[number + 1..], &extended);
        // A later line that binds nothing new leaves only less to search.
        if found || extended.len() == bindings.len() {
            return found;
        }
    }
    false
}

/// Whether `line` holds the pieces of `pattern` in order, where `...` stands for any text.
pub fn matches_line(pattern: &str, line: &str) -> bool {
    find(pattern, line, &Vec::new()).is_some()
}

fn find<'a>(pattern: &'a str, line: &'a str, bindings: &Bindings<'a>) -> Option<Bindings<'a>> {
    let (piece, rest) = pattern.split_once("...").map_or((pattern, None), |(piece, rest)| (piece, Some(rest)));
    let mut starts = line.char_indices().map(|(start, _)| start).chain([line.len()]);
    starts.find_map(|start| {
        let mut bindings = bindings.clone();
        let after = strip_piece(piece.trim(), &line[start..], &mut bindings)?;
        match rest {
            Some(rest) => find(rest, after, &bindings),
            None => Some(bindings),
        }
    })
}

/// What follows `piece` if `text` starts with it.
fn strip_piece<'a>(piece: &'a str, text: &'a str, bindings: &mut Bindings<'a>) -> Option<&'a str> {
    let split_word = |text: &'a str| {
        text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c)).unwrap_or(text.len()))
    };
    let Some((literal, rest)) = piece.split_once(VARIABLE) else { return text.strip_prefix(piece) };
    let ((name, rest), (word, text)) = (split_word(rest), split_word(text.strip_prefix(literal)?.strip_prefix('%')?));
    match bindings.iter().find(|binding| binding.0 == name) {
        Some(binding) if binding.1 != word => return None,
        Some(_) => {}
        None => bindings.push((name, word)),
    }
    strip_piece(rest, text, bindings)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(expectations: &[(&str, &str)]) -> bool {
        let disassembly = "OpDecorate %1 Flat\nOpDecorate %2 Flat\n%12 = OpLoad %p\n%2 = OpCopyObject %12";
        mistakes(expectations.iter().copied(), disassembly).unwrap().is_empty()
    }

    #[test]
    fn pieces_must_come_in_order() {
        assert!(matches_line("OpLoad ... Volatile", "%1 = OpLoad %float %p Volatile"));
        assert!(!matches_line("Volatile ... OpLoad", "%1 = OpLoad %float %p Volatile"));
    }

    #[test]
    fn only_a_sequence_is_ordered() {
        assert!(holds(&[("", "OpCopyObject"), ("", "OpLoad")]));
        assert!(holds(&[("", "OpLoad"), ("-NOT", "OpStore"), ("-THEN", "OpCopyObject")]));
        assert!(!holds(&[("", "OpCopyObject"), ("-THEN", "OpLoad")]));
        assert!(!holds(&[("", "OpLoad"), ("-THEN", "OpLoad")]));
        assert!(!holds(&[("-NOT", "OpLoad")]));
        assert!(mistakes([("-THEN", "OpLoad")].into_iter(), "OpLoad").is_err());
    }

    #[test]
    fn a_variable_is_one_whole_id() {
        assert!(holds(&[("", "OpDecorate %$x Flat"), ("-THEN", "%$x = OpCopyObject")]));
        assert!(!holds(&[("", "OpDecorate %$x Flat"), ("-THEN", "%$x = OpLoad")]));
    }
}
