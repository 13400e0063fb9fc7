//! The entry point's blocks, and the order in which threads that have parted take them.
//!
//! The threads whose place comes first always go next. A block's place is after all that lead to it, and a loop's
//! blocks have theirs before whatever follows the loop. So threads meet again as early as the graph allows, but never
//! in different iterations of a loop. What they do on the way out of a loop they do together, once all have left.

use std::collections::HashMap;

use anyhow::{Context, Result};

pub const ENTRY: &str = "0";

/// The positions in reverse postorder of the loop headers around a block, and then its own.
pub type Place = Vec<usize>;

#[derive(Default)]
pub struct Blocks<'a> {
    instructions: HashMap<&'a str, Vec<&'a str>>,
    places: HashMap<&'a str, Place>,
}

impl<'a> Blocks<'a> {
    pub fn new(disassembly: &'a str) -> Self {
        let mut this = Self { instructions: instructions(disassembly), ..Self::default() };
        let mut order = Vec::new();
        this.postorder(ENTRY, &mut Vec::new(), &mut order);
        order.reverse();
        let predecessors: Vec<Vec<usize>> = (order.iter())
            .map(|label| (0..order.len()).filter(|&from| this.successors(order[from]).any(|to| to == *label)).collect())
            .collect();
        let mut places = vec![Place::new(); order.len()];
        for header in 0..order.len() {
            let mut pending: Vec<_> = predecessors[header].iter().copied().filter(|&from| from >= header).collect();
            while let Some(block) = pending.pop() {
                if places[block].last() != Some(&header) {
                    places[block].push(header);
                    pending.extend(predecessors[block].iter().filter(|_| block != header));
                }
            }
            places[header].push(header);
        }
        this.places = order.into_iter().zip(places).collect();
        this
    }

    pub fn instructions(&self, label: &str) -> Result<&[&'a str]> {
        self.instructions.get(label).map(Vec::as_slice).with_context(|| format!("there is no block {label}"))
    }

    /// Of a thread that takes this edge. One that goes round a loop waits for the rest of the iteration.
    pub fn place(&self, from: &str, to: &str) -> Place {
        let mut place = self.places[to].clone();
        if self.places.get(from).is_some_and(|from| from.last() >= place.last()) {
            place.pop();
            place.push(usize::MAX);
        }
        place
    }

    fn successors(&self, label: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let terminator = self.instructions.get(label).and_then(|block| block.last().copied()).unwrap_or_default();
        terminator.split("label %").skip(1).filter_map(|rest| rest.split([' ', ',', '\n']).next())
    }

    fn postorder(&self, label: &'a str, seen: &mut Vec<&'a str>, order: &mut Vec<&'a str>) {
        if !seen.contains(&label) {
            seen.push(label);
            self.successors(label).for_each(|next| self.postorder(next, seen, order));
            order.push(label);
        }
    }
}

/// The instructions of the entry point, by the number of their block.
fn instructions(disassembly: &str) -> HashMap<&str, Vec<&str>> {
    let body = disassembly.split_once("define void @main()").and_then(|(_, rest)| rest.split_once('\n'));
    let (mut blocks, mut label) = (HashMap::<_, Vec<_>>::new(), ENTRY);
    let mut rest = body.map_or("", |(_, body)| body);
    while let Some((line, after)) = rest.split_once('\n').filter(|(line, _)| *line != "}") {
        // The cases of a `switch` have lines of their own.
        let (line, after) = rest.split_once("]\n").filter(|_| line.ends_with('[')).unwrap_or((line, after));
        match line.strip_prefix("; <label>:") {
            Some(number) => label = number.split(' ').next().unwrap_or(number),
            None if line.is_empty() => {}
            None => blocks.entry(label).or_default().push(line),
        }
        rest = after;
    }
    blocks
}

#[test]
fn threads_finish_an_iteration_before_the_next_and_the_loop_before_its_exit() {
    let blocks = Blocks::new(
        "define void @main() {\n  br label %1\n; <label>:1\n  br i1 %a, label %2, label %4\n\
        ; <label>:2\n  br i1 %b, label %1, label %3\n; <label>:3\n  br label %1\n; <label>:4\n  ret void\n}\n",
    );
    let edges = [("0", "1"), ("1", "2"), ("2", "3"), ("2", "1"), ("1", "4")];
    assert!(edges.map(|(from, to)| blocks.place(from, to)).is_sorted_by(|earlier, later| earlier < later));
    assert_eq!(blocks.place("2", "1"), blocks.place("3", "1"));
}
