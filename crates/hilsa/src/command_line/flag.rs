//! A row of the table of flags, and how arguments are matched against the rows.

use std::iter;
use std::path::Path;
use std::str::FromStr;

use hilsa_syntax::FileSystem;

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

/// An option with its values, or an input.
pub enum Argument<'a> {
    Known(Spelling, Vec<&'a str>),
    Unknown(&'a str),
    Input(&'a str),
}

/// Groups words into arguments. `files` tells `/Images/a.hlsl` from `/I`.
pub fn arguments<'a>(words: &'a [String], files: &dyn FileSystem) -> impl Iterator<Item = Argument<'a>> {
    let mut words = words.iter().map(String::as_str);
    iter::from_fn(move || {
        // Build scripts pass an empty argument for a flag that is switched off.
        let word = words.find(|word| !word.trim().is_empty())?;
        let is_path = |flag: Spelling, joined: &str| {
            let is_file = || joined.contains(['/', '.']) && files.read(Path::new(word)).is_ok();
            word.starts_with('/') && (joined.contains('/') && !flag.takes_slashes() || is_file())
        };
        Some(match Flag::find(word.trim()) {
            Some((flag, joined)) if !is_path(flag, joined) => Argument::Known(flag, flag.values(joined, &mut words)),
            None if word.trim().starts_with('-') => Argument::Unknown(word.trim()),
            _ => Argument::Input(word),
        })
    })
}

impl Flag {
    /// The flag with the longest name that starts `word`, and the rest of `word`.
    fn find(word: &str) -> Option<(Spelling, &str)> {
        let word = word.strip_prefix("--").or_else(|| word.strip_prefix(['-', '/']))?;
        let initial = word.bytes().next().filter(u8::is_ascii)?;
        let listed = |letter: u8| INDEX.starts[usize::from(letter)];
        // Dozens of names start with `fvk-` or `fspv-`.
        let ends_alike = |stem: &[u8]| word.as_bytes().get(stem.len() - 1) == stem.last();
        INDEX.spellings[listed(initial)..listed(initial + 1)]
            .iter()
            .flatten()
            .filter(|spelling| ends_alike(stem(spelling.name)) && word.as_bytes().starts_with(stem(spelling.name)))
            .map(|&spelling| (spelling, &word[stem(spelling.name).len()..]))
            .filter(|(spelling, rest)| rest.is_empty() || spelling.can_be_joined_to(rest))
            .min_by_key(|(_, rest)| rest.len())
    }
}

/// Every spelling, sorted by the first letter of its stem. Trying them all would be a tenth of a small compile's work.
struct Index {
    spellings: [Option<Spelling>; 512],
    /// Where those of each letter start.
    starts: [usize; 129],
}

static INDEX: Index = {
    let mut index = Index { spellings: [None; 512], starts: [0; 129] };
    let (mut letter, mut count) = (0, 0);
    while letter < 128 {
        let mut groups = GROUPS;
        while let [group, later_groups @ ..] = groups {
            let mut flags = group.flags;
            while let [flag, later_flags @ ..] = flags {
                let mut names = flag.names;
                while let [name, later_names @ ..] = names {
                    if stem(name)[0] == letter {
                        (index.spellings[count], count) = (Some(Spelling { flag, name }), count + 1);
                    }
                    names = later_names;
                }
                flags = later_flags;
            }
            groups = later_groups;
        }
        letter += 1;
        index.starts[letter as usize] = count;
    }
    index
};

/// A name without its dashes.
const fn stem(name: &str) -> &[u8] {
    let ([b'-', b'-', stem @ ..] | [b'-', stem @ ..] | stem) = name.as_bytes();
    stem
}

impl Spelling {
    /// A long name needs a separator, so that a misspelling of it is not taken for a value.
    fn can_be_joined_to(self, rest: &str) -> bool {
        !self.flag.values.is_empty() && (!self.is_long() || self.name.ends_with('=') || rest.starts_with([' ', '=']))
    }

    /// Whether the value is a path or a macro's text. If not, `/jenkins/a.hlsl` is no `/j`, but a path.
    fn takes_slashes(self) -> bool {
        matches!(self.flag.values, "FILE" | "DIRECTORY" | "NAME[=TEXT]")
    }

    fn is_long(self) -> bool {
        self.name.starts_with("--") || self.flag.values.contains(' ')
    }

    /// Takes the flag's values from the rest of its own argument, and then from the arguments that follow.
    fn values<'a>(self, joined: &'a str, following: &mut impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let joined = if self.is_long() { joined.strip_prefix('=').unwrap_or(joined) } else { joined }.trim_start();
        let count = self.value_count();
        let mut values: Vec<&str> = joined.splitn(count, ' ').filter(|value| !value.is_empty()).collect();
        if !self.name.ends_with('=') {
            values.extend(following.take(count - values.len()));
        }
        values
    }

    fn value_count(self) -> usize {
        self.flag.values.bytes().filter(|&byte| byte == b' ').count() + usize::from(!self.flag.values.is_empty())
    }

    /// The name without its dashes, and the values. DXC counts a value after `=` or `-W` as part of the name.
    pub fn pair(self, values: &[&str]) -> (String, String) {
        let (name, values) = (self.name.trim_start_matches('-'), values.join(" "));
        if name.ends_with('=') || name == "W" {
            (format!("{name}{values}"), String::new())
        } else {
            (name.into(), values)
        }
    }

    pub fn apply(self, draft: &mut Draft, values: &[&str]) -> Checked {
        let Self { flag, name } = self;
        match flag.effect {
            Effect::Refused => return Err(format!("`{name}` is not supported. {}", flag.doc)),
            _ if values.len() < self.value_count() => return Err(format!("`{name}` needs {}", flag.values)),
            Effect::Switch(set) => set(draft),
            Effect::Text(set) => set(draft, values[0]),
            Effect::Parsed(set) => set(draft, values).map_err(|reason| format!("`{name}`: {reason}"))?,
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
    for name in GROUPS.iter().flat_map(|group| group.flags).flat_map(|flag| flag.names) {
        assert!(names.insert(stem(name)), "{name} is in two rows");
    }
}
