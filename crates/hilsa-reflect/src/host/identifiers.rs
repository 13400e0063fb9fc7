//! Turns the names of a shader into identifiers that the host's language takes.

use rustc_hash::FxHashSet;

/// Letters and digits joined by single underscores. It never starts with one, so no name of ours can clash.
pub(super) fn clean(name: &str) -> String {
    let words: Vec<_> =
        name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let joined = words.join("_");
    if joined.starts_with(|letter: char| letter.is_ascii_alphabetic()) { joined } else { format!("n{joined}") }
}

/// `shadowMap.Size` as `SHADOW_MAP_SIZE`.
pub(super) fn shouted(name: &str) -> String {
    let mut text = String::new();
    let mut previous = '_';
    for letter in clean(name).chars() {
        if letter.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            text.push('_');
        }
        text.push(letter.to_ascii_uppercase());
        previous = letter;
    }
    text
}

/// The identifiers that are taken in one scope.
pub(super) struct Scope {
    /// Separated by white space.
    reserved: &'static str,
    taken: FxHashSet<String>,
}

impl Scope {
    pub fn new(reserved: &'static str) -> Self {
        Self { reserved, taken: FxHashSet::default() }
    }

    pub fn is_taken(&self, identifier: &str) -> bool {
        self.taken.contains(identifier)
    }

    pub fn avoid(&mut self, identifier: &str) {
        self.taken.insert(identifier.into());
    }

    /// A new identifier, as near to `name` as may be.
    pub fn claim(&mut self, name: &str) -> String {
        let stem = clean(name);
        let mut identifier = stem.clone();
        if self.reserved.split_ascii_whitespace().any(|word| word == stem) {
            identifier.push('_');
        }
        let mut number = 1;
        while !self.taken.insert(identifier.clone()) {
            number += 1;
            identifier = format!("{stem}_{number}");
        }
        identifier
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_distinct_identifiers() {
        let mut scope = Scope::new("type fn");
        let names = ["$Globals", "type", "a.B::c", "a_B_c", "__x", "größe", "$", "_1"].map(|name| scope.claim(name));
        assert_eq!(names, ["Globals", "type_", "a_B_c", "a_B_c_2", "x", "gr_e", "n", "n1"]);
    }

    #[test]
    fn constants_keep_the_words_of_a_name() {
        assert_eq!(shouted("shadowMap.Size"), "SHADOW_MAP_SIZE");
    }
}
