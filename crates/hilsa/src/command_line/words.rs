//! Arguments that come from a file.

use std::path::Path;

use hilsa_syntax::FileSystem;

/// How deep response files may name each other.
const MAX_RESPONSE_DEPTH: usize = 16;

/// Splits text into arguments at white space. Double quotes group, and `\"` is a quote.
///
/// No other backslash is special, so that Windows paths need no escaping. `None` if a quote is left open.
pub fn split(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '"' => {
                is_quoted = !is_quoted;
                word.get_or_insert_default();
            }
            '\\' => word.get_or_insert_default().push(characters.next_if_eq(&'"').unwrap_or('\\')),
            _ if character.is_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    (!is_quoted).then_some(words)
}

/// The text that [`split`] takes apart into these arguments.
pub(crate) fn join(words: &[String]) -> String {
    let spell = |word: &String| {
        let escaped = word.replace('"', "\\\"");
        // A backslash before the closing quote would escape it.
        let (inside, after) = escaped.split_at(escaped.trim_end_matches('\\').len());
        if word.is_empty() || word.contains(char::is_whitespace) { format!("\"{inside}\"{after}") } else { escaped }
    };
    words.iter().map(spell).collect::<Vec<_>>().join(" ")
}

/// Replaces each `@file` by the arguments in that file.
pub fn expand_response_files(arguments: &[impl AsRef<str>], files: &dyn FileSystem) -> Result<Vec<String>, String> {
    let mut words = Vec::with_capacity(arguments.len());
    arguments.iter().try_for_each(|argument| expand(argument.as_ref(), files, 0, &mut words))?;
    Ok(words)
}

fn expand(argument: &str, files: &dyn FileSystem, depth: usize, words: &mut Vec<String>) -> Result<(), String> {
    let Some(path) = argument.strip_prefix('@') else {
        words.push(argument.into());
        return Ok(());
    };
    if depth == MAX_RESPONSE_DEPTH {
        return Err(format!("response files are nested more than {MAX_RESPONSE_DEPTH} deep at `{path}`"));
    }
    let file = files.read(Path::new(path)).map_err(|error| format!("cannot read response file `{path}`: {error}"))?;
    let inner = split(file.text()).ok_or_else(|| format!("response file `{path}` has a quote that is never closed"))?;
    inner.iter().try_for_each(|word| expand(word, files, depth + 1, words))
}

#[test]
fn quotes_group_and_backslashes_stay() {
    let words = split("-I \"my game\\lib\" \"\"\r\n-DNAME=\\\"a\\\" c:\\a.hlsl").unwrap();
    assert_eq!(words, ["-I", "my game\\lib", "", "-DNAME=\"a\"", "c:\\a.hlsl"]);
    assert_eq!(split("-I \"open"), None);
    let awkward = [words, vec!["my game\\".into(), "a\\\" b".into()]].concat();
    assert_eq!(split(&join(&awkward)), Some(awkward));
}
