//! A row of the table of flags, and how arguments are matched against the rows.

use std::str::FromStr;

use super::Draft;
use super::flags::GROUPS;

/// Nothing, or what is wrong with a flag's values.
pub type Checked = Result<(), String>;

pub struct Flag {
    /// The spellings. `-`, `--` and `/` may start any of them. One that ends in `=` has its value joined to it.
    pub names: &'static [&'static str],
    /// A word for each value that the flag takes.
    pub values: &'static str,
    /// What it does, why it has no effect, or why it is refused.
    pub doc: &'static str,
    pub effect: Effect,
}

pub enum Effect {
    Switch(fn(&mut Draft)),
    Text(fn(&mut Draft, &str)),
    Parsed(fn(&mut Draft, &[&str]) -> Checked),
    /// The flag has no meaning for this compiler.
    Ignored,
    Refused,
}

type Names = &'static [&'static str];

pub const fn switch(names: Names, doc: &'static str, set: fn(&mut Draft)) -> Flag {
    Flag { names, values: "", doc, effect: Effect::Switch(set) }
}

pub const fn text(names: Names, value: &'static str, doc: &'static str, set: fn(&mut Draft, &str)) -> Flag {
    Flag { names, values: value, doc, effect: Effect::Text(set) }
}

pub const fn parsed(
    names: Names,
    values: &'static str,
    doc: &'static str,
    set: fn(&mut Draft, &[&str]) -> Checked,
) -> Flag {
    Flag { names, values, doc, effect: Effect::Parsed(set) }
}

pub const fn ignored(names: Names, values: &'static str, doc: &'static str) -> Flag {
    Flag { names, values, doc, effect: Effect::Ignored }
}

pub const fn refused(names: Names, values: &'static str, doc: &'static str) -> Flag {
    Flag { names, values, doc, effect: Effect::Refused }
}

/// A flag as an argument spells it.
#[derive(Clone, Copy)]
pub struct Spelling {
    flag: &'static Flag,
    name: &'static str,
}

impl Flag {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        GROUPS.iter().flat_map(|group| group.flags)
    }

    /// The flag with the longest name that starts `word`, and the rest of `word`.
    pub fn find(word: &str) -> Option<(Spelling, &str)> {
        let word = word.strip_prefix("--").or_else(|| word.strip_prefix(['-', '/']))?;
        let mut best: Option<(Spelling, &str)> = None;
        for flag in Self::all() {
            for &name in flag.names {
                let (spelling, stem) = (Spelling { flag, name }, stem(name));
                // This runs for every name and every argument. The last letter rules out nearly all names cheaply.
                if word.as_bytes().get(stem.len() - 1) == stem.last()
                    && word.as_bytes().starts_with(stem)
                    && let rest = &word[stem.len()..]
                    && (rest.is_empty() || spelling.can_be_joined_to(rest))
                    && best.is_none_or(|(_, shortest)| rest.len() < shortest.len())
                {
                    best = Some((spelling, rest));
                }
            }
        }
        best
    }
}

/// A name without its dashes.
fn stem(name: &str) -> &[u8] {
    let ([b'-', b'-', stem @ ..] | [b'-', stem @ ..] | stem) = name.as_bytes();
    stem
}

impl Spelling {
    /// A long name needs a separator, so that a misspelling of it is not taken for a value.
    fn can_be_joined_to(self, rest: &str) -> bool {
        !self.flag.values.is_empty() && (!self.is_long() || self.name.ends_with('=') || rest.starts_with([' ', '=']))
    }

    fn is_long(self) -> bool {
        self.name.starts_with("--") || self.flag.values.contains(' ')
    }

    /// Takes the flag's values from the rest of its own argument, and then from the arguments that follow.
    pub fn apply<'a>(
        self,
        draft: &mut Draft,
        joined: &'a str,
        following: &mut impl Iterator<Item = &'a str>,
    ) -> Checked {
        let Self { flag, name } = self;
        let joined = if self.is_long() { joined.strip_prefix('=').unwrap_or(joined) } else { joined }.trim_start();
        let count = flag.values.split_whitespace().count();
        let mut values: Vec<&str> = joined.splitn(count, ' ').filter(|value| !value.is_empty()).collect();
        if !name.ends_with('=') {
            values.extend(following.take(count - values.len()));
        }
        match flag.effect {
            Effect::Refused => return Err(format!("`{name}` is not supported. {}", flag.doc)),
            _ if values.len() < count => return Err(format!("`{name}` needs {}", flag.values)),
            Effect::Switch(set) => set(draft),
            Effect::Text(set) => set(draft, values[0]),
            Effect::Parsed(set) => set(draft, &values).map_err(|reason| format!("`{name}`: {reason}"))?,
            Effect::Ignored => {}
        }
        Ok(())
    }
}

pub fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("expected a whole number that is not negative, found `{text}`"))
}

/// The meaning of a word among `choices`, in any letter case.
pub fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text)).map(|choice| choice.1);
    found.ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        format!("expected {}, found `{text}`", names.join(" or "))
    })
}

#[test]
fn no_name_is_in_two_rows() {
    let mut names = std::collections::BTreeSet::new();
    for name in Flag::all().flat_map(|flag| flag.names) {
        assert!(names.insert(stem(name)), "{name} is in two rows");
    }
}
