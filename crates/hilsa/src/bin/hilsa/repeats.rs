//! Keeps a batch from printing a mistake in a shared header for every compile that reads it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use hilsa::Diagnostic;

use crate::job::Message;

#[derive(Default)]
pub struct Repeats {
    /// By their text.
    printed: HashMap<String, Printed>,
    /// Those that more than one compile has had, each with its text.
    repeated: Vec<(String, Diagnostic)>,
}

struct Printed {
    compiles: usize,
    last_compile: usize,
}

impl Repeats {
    /// Whether no earlier compile has had the message. One without a place counts as its compile's own.
    pub fn is_new(&mut self, message: &Message, compile: usize) -> bool {
        let Some(diagnostic) = message.diagnostic.as_ref().filter(|it| it.location.is_some()) else { return true };
        let printed = match self.printed.entry(message.text.clone()) {
            Entry::Vacant(free) => free.insert(Printed { compiles: 1, last_compile: compile }),
            Entry::Occupied(known) => known.into_mut(),
        };
        if std::mem::replace(&mut printed.last_compile, compile) != compile {
            printed.compiles += 1;
            if printed.compiles == 2 {
                self.repeated.push((message.text.clone(), diagnostic.clone()));
            }
        }
        printed.compiles == 1
    }

    /// For each diagnostic that was left out, a note on how many compiles had it.
    pub fn notes(&self) -> Vec<Diagnostic> {
        self.repeated.iter().map(|(text, diagnostic)| diagnostic.count_note(self.printed[text].compiles)).collect()
    }
}
