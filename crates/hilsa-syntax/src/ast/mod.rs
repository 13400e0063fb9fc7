//! The syntax tree. Nodes are small `Copy` values in flat arenas: `ast[id]` reads one, and a [`List`] yields ids
//! without borrowing the tree.
//!
//! The tree holds what was written and resolves nothing. In particular `float4(x)` is a call whose callee is a name,
//! and where the parser could not tell a type from a value, a bare name stands for either.

mod decl;
mod expr;
mod list;
mod stmt;
mod types;

use std::ops::{Index, IndexMut};

use hilsa_core::{Arena, Id, Span};

use crate::{Symbol, Symbols};
pub use decl::*;
pub use expr::*;
pub use list::List;
pub use stmt::*;
pub use types::*;

/// A plain identifier and its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ident {
    pub symbol: Symbol,
    pub span: Span,
}

/// A kind of node that an [`Ast`] stores.
pub trait Node: Copy {
    fn arena(ast: &Ast) -> &Arena<Self>;
    fn arena_mut(ast: &mut Ast) -> &mut Arena<Self>;
}

macro_rules! arenas {
    ($($field:ident: $node:ty,)*) => {
        /// All syntax of one compile, and the text of its names.
        #[derive(Debug, Default)]
        pub struct Ast {
            pub symbols: Symbols,
            $($field: Arena<$node>,)*
        }

        /// How many nodes of each kind a tree had at some moment.
        #[derive(Clone, Copy)]
        pub(crate) struct Mark {
            $($field: usize,)*
        }

        impl Ast {
            /// A copy of the nodes, with a table of symbols that holds all of theirs.
            pub fn clone_with(&self, symbols: Symbols) -> Self {
                Self { symbols, $($field: self.$field.clone(),)* }
            }

            pub(crate) fn mark(&self) -> Mark {
                Mark { $($field: self.$field.len(),)* }
            }

            fn truncate(&mut self, mark: Mark) {
                $(self.$field.truncate(mark.$field);)*
            }
        }

        $(impl Node for $node {
            #[inline]
            fn arena(ast: &Ast) -> &Arena<Self> {
                &ast.$field
            }
            #[inline]
            fn arena_mut(ast: &mut Ast) -> &mut Arena<Self> {
                &mut ast.$field
            }
        })*
    };
}

arenas! {
    annotations: Annotation,
    attributes: Attribute,
    branches: Branch,
    decls: Decl,
    enumerators: Enumerator,
    enums: Enum,
    exprs: Expr,
    functions: Function,
    idents: Ident,
    operations: Operation,
    qualifiers: Qualifier,
    records: Record,
    stmts: Stmt,
    template_args: TemplateArg,
    template_heads: TemplateHead,
    template_params: TemplateParam,
    types: Type,
    variables: Variable,
}

impl Ast {
    #[inline]
    pub fn push<T: Node>(&mut self, node: T) -> Id<T> {
        T::arena_mut(self).push(node)
    }

    #[inline]
    pub fn push_list<T: Node>(&mut self, nodes: &[T]) -> List<T> {
        if nodes.is_empty() {
            return List::EMPTY;
        }
        let arena = T::arena_mut(self);
        let list = List::new(arena.next_id(), nodes.len());
        match nodes {
            // A call to copy memory is not worth it.
            &[only] => _ = arena.push(only),
            _ => arena.extend_from_slice(nodes),
        }
        list
    }

    /// Makes a list of nodes, which are copied unless they are neighbours already.
    #[inline]
    pub(crate) fn gather<T: Node>(&mut self, ids: &[Id<T>]) -> List<T> {
        match ids {
            [] => List::EMPTY,
            [first, ..] if ids.windows(2).all(|pair| pair[0].index() + 1 == pair[1].index()) => {
                List::new(*first, ids.len())
            }
            _ => {
                let list = List::new(T::arena(self).next_id(), ids.len());
                ids.iter().for_each(|&id| _ = self.push(self[id]));
                list
            }
        }
    }

    pub(crate) fn expr_count(&self) -> usize {
        self.exprs.len()
    }

    /// Whether a type or a function has been declared since `mark`. Its nodes may be needed at any later time.
    pub(crate) fn has_declared_since(&self, mark: Mark) -> bool {
        (self.records.len(), self.enums.len(), self.functions.len()) != (mark.records, mark.enums, mark.functions)
    }

    /// Reuses the memory of the function bodies that were parsed after `mark`. Their owner, which follows them, stays.
    pub(crate) fn release_bodies(&mut self, mark: Mark) {
        self.truncate(Mark { functions: self.functions.len(), records: self.records.len(), ..mark });
    }

    /// The nodes of a list. Iterating over the list itself gives ids, and leaves the tree unborrowed.
    #[inline]
    pub fn slice<T: Node>(&self, list: List<T>) -> &[T] {
        &T::arena(self).values()[list.range()]
    }
}

impl<T: Node> Index<Id<T>> for Ast {
    type Output = T;
    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &T::arena(self)[id]
    }
}

impl<T: Node> IndexMut<Id<T>> for Ast {
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut T::arena_mut(self)[id]
    }
}

impl Index<Symbol> for Ast {
    type Output = str;
    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.symbols[symbol]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hot_nodes_stay_small() {
        assert_eq!(size_of::<Expr>(), 32);
        assert!(size_of::<Stmt>() <= 40);
        assert!(size_of::<Type>() <= 48);
    }
}
