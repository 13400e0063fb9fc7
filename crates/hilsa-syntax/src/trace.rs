//! What the preprocessor and the parser can tell an editor, beyond their results. A compile records none of it.

use std::sync::Arc;

use hilsa_core::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ast::Ident;
use crate::{SourceFile, Symbol};

#[derive(Debug, Default)]
pub struct Trace {
    /// In the order met.
    pub macros: Vec<MacroEvent>,
    /// The file that each `#include` found, whether or not it was entered.
    pub includes: Vec<(Span, Arc<SourceFile>)>,
    /// What conditionals left out, each from the end of one directive to the `#` of another.
    pub inactive: Vec<Span>,
    /// Where each token that `##` made ends.
    pub(crate) pasted: FxHashSet<u32>,
    /// The place of each name that has template arguments, by the name and the end of those.
    pub(crate) template_names: FxHashMap<(Symbol, u32), Span>,
}

#[derive(Clone, Copy, Debug)]
pub struct MacroEvent {
    pub name: Ident,
    pub action: MacroAction,
    /// The name in the `#define` that is in force, if one is.
    pub definition: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroAction {
    Define,
    Undefine,
    Expand,
    /// `defined`, `#ifdef` or `#ifndef`.
    Test,
}

impl Trace {
    /// Where the identifier `name` ends in a node such as `a.name`, `a::name` or `name<T>`.
    pub fn name_end(&self, name: Symbol, node: Span) -> u32 {
        self.template_names.get(&(name, node.end)).map_or(node.end, |span| span.end)
    }

    /// Whether `##` made the token that ends here.
    pub fn is_pasted(&self, end: u32) -> bool {
        self.pasted.contains(&end)
    }
}
