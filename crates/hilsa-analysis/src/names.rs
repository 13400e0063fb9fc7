//! The mentions of names in a shader: variables, functions and types from the checker, macros from the preprocessor.
//!
//! They are picked from the observer's lists for each question, since an index would take longer to build after every
//! edit than a scan for one name does.

use std::path::Path;

use hilsa_core::Span;
use hilsa_sema::observer::{Referent, Role};
use hilsa_sema::{Storage, Type};
use hilsa_syntax::{MacroAction, Symbol};
use rustc_hash::FxHashMap;

use crate::Place;
use crate::project::is_at;
use crate::unit::Unit;

/// What sort of thing a name or a completion is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Local,
    Parameter,
    Field,
    Global,
    Constant,
    Enumerator,
    Function,
    Method,
    Struct,
    Enum,
    /// An alias, a template or its parameter, or a built-in type.
    Type,
    Namespace,
    Buffer,
    Macro,
    Keyword,
    File,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Name(Referent),
    /// With the name in the `#define` that is in force there.
    Macro(Span),
    /// A `cbuffer` or `tbuffer`.
    Buffer,
}

/// A name, and what it stands for.
#[derive(Clone, Copy, Debug)]
pub struct Meaning {
    pub name: Symbol,
    pub target: Target,
    /// One declaration, the same for all mentions in the shader. A built-in name has none.
    pub declared_at: Span,
}

impl Meaning {
    /// Whether not even its kind is known, as of a variable whose type depends on a template's parameter.
    pub fn is_vague(self) -> bool {
        self.target == Target::Name(Referent::Other)
    }
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub place: Place,
    pub role: Role,
    pub meaning: Meaning,
}

impl Unit {
    /// The mentions of a name, with every overload that each could have meant.
    pub fn mentions_with_candidates(&self, name: &str) -> Vec<Mention> {
        let Some(symbol) = self.front.observations.symbols.get(name) else { return Vec::new() };
        let mut mentions = self.select(|name, _| name == symbol, |_| true);
        // A template's parameter is declared by no declaration of its own, and is known only from its uses.
        for meaning in mentions.iter().map(|mention| mention.meaning).collect::<Vec<_>>() {
            if let Some(place) = self.place_of_name(symbol, meaning.declared_at)
                && let Err(position) = mentions.binary_search_by(|mention| mention.place.cmp(&place))
            {
                mentions.insert(position, Mention { place, role: Role::Declaration, meaning });
            }
        }
        mentions
    }

    pub fn mentions_of(&self, name: &str) -> Vec<Mention> {
        without_losers(self.mentions_with_candidates(name))
    }

    /// What the word at a place means. In a macro or a template, that may be several things.
    pub fn meanings_at(&self, word: &Place) -> Vec<Meaning> {
        let mentions = self.mentions_of(word.text()).into_iter();
        mentions.filter(|mention| mention.place == *word).map(|mention| mention.meaning).collect()
    }

    /// The same, or in code that was never checked, whatever the shader declares under that name outside functions.
    pub fn likely_meanings_at(&self, word: &Place) -> Vec<Meaning> {
        let exact = self.meanings_at(word);
        if !exact.is_empty() {
            return exact;
        }
        let is_member = word.split_line().0.ends_with('.');
        let fits = |mention: &Mention| match self.kind(mention.meaning) {
            Kind::Local | Kind::Parameter => false,
            kind => mention.role == Role::Declaration && is_member == matches!(kind, Kind::Field | Kind::Method),
        };
        self.mentions_of(word.text()).into_iter().filter(fits).map(|mention| mention.meaning).collect()
    }

    /// One mention for each name that is written in a file and whose role is wanted, in order.
    pub fn mentions_in(&self, path: Option<&Path>, is_wanted: impl Fn(Role) -> bool) -> Vec<Mention> {
        let is_written_there = |place: &Place| !place.range.is_empty() && path.is_none_or(|it| is_at(&place.file, it));
        let mut mentions = self.select(|_, role| is_wanted(role), is_written_there);
        mentions.dedup_by(|later, first| later.place == first.place);
        mentions
    }

    /// In order of place, and at one place in order of role.
    fn select(&self, is_wanted: impl Fn(Symbol, Role) -> bool, is_there: impl Fn(&Place) -> bool) -> Vec<Mention> {
        let mut mentions = Vec::new();
        let mut add = |span, role, meaning: Meaning| {
            let place = self.place_of_name(meaning.name, span).filter(&is_there);
            mentions.extend(place.map(|place| Mention { place, role, meaning }));
        };
        for it in self.front.observations.occurrences.iter().filter(|it| is_wanted(it.name, it.role)) {
            add(
                it.span,
                it.role,
                Meaning { name: it.name, target: Target::Name(it.referent), declared_at: it.declared_at },
            );
        }
        for block in self.front.program.blocks.values() {
            let name = self.front.observations.symbols.get(&block.name.base);
            if let Some(name) = name.filter(|&name| is_wanted(name, Role::Declaration)) {
                add(block.span, Role::Declaration, Meaning { name, target: Target::Buffer, declared_at: block.span });
            }
        }
        // The checker leaves no symbols when it gives up at a limit.
        let is_known = |name: Symbol| name.index() < self.front.observations.symbols.count();
        let role_of = |action| if action == MacroAction::Define { Role::Declaration } else { Role::Use };
        let events = || self.front.trace.macros.iter().filter(|it| is_wanted(it.name.symbol, role_of(it.action)));
        // All definitions of one name are one macro, which an include guard tests before the first of them.
        let first: FxHashMap<_, _> = events().rev().filter_map(|it| Some((it.name.symbol, it.definition?))).collect();
        for event in events().filter(|event| is_known(event.name.symbol)) {
            let (name, declared_at) = (event.name.symbol, first.get(&event.name.symbol).copied().unwrap_or_default());
            let target = Target::Macro(event.definition.unwrap_or(declared_at));
            add(event.name.span, role_of(event.action), Meaning { name, target, declared_at });
        }
        let rank = |mention: &Mention| (mention.role, mention.meaning.is_vague());
        mentions.sort_by(|a, b| (&a.place, rank(a)).cmp(&(&b.place, rank(b))));
        mentions.dedup_by(|a, b| (&a.place, a.role, a.meaning.target) == (&b.place, b.role, b.meaning.target));
        mentions
    }

    /// The place by which two shaders can tell that they mean the same thing.
    pub fn identity(&self, meaning: Meaning) -> Option<Place> {
        let place = self.place_of_name(meaning.name, meaning.declared_at)?;
        // The command line's macros lie at other offsets in each shader.
        Some(if place.file.is_generated() { Place::new(&place.file, 0..0) } else { place })
    }

    /// Of a function or a struct, the definition rather than an earlier declaration.
    pub fn definition(&self, meaning: Meaning) -> Option<Place> {
        let program = &self.front.program;
        let span = match meaning.target {
            Target::Name(Referent::Function(function)) => Some(program[function].span),
            Target::Name(Referent::Type(ty)) if self.kind(meaning) == Kind::Struct => {
                program.types.as_struct(ty).map(|record| record.span)
            }
            Target::Macro(definition) => Some(definition),
            _ => None,
        };
        span.into_iter().chain([meaning.declared_at]).find_map(|span| self.place_of_name(meaning.name, span))
    }

    pub fn kind(&self, meaning: Meaning) -> Kind {
        let (program, name) = (&self.front.program, self.text(meaning.name));
        let referent = match meaning.target {
            Target::Name(referent) => referent,
            Target::Macro(_) => return Kind::Macro,
            Target::Buffer => return Kind::Buffer,
        };
        match referent {
            Referent::Local(local) if self.passing(local).is_some() => Kind::Parameter,
            Referent::Local(_) => Kind::Local,
            Referent::Global(id) if program[id].storage == Storage::Static && program[id].ty.is_const() => {
                Kind::Constant
            }
            Referent::Global(_) | Referent::Other => Kind::Global,
            Referent::Field(..) => Kind::Field,
            Referent::Function(function) if program[function].this.is_some() => Kind::Method,
            Referent::Intrinsic { object: Some(_), .. } => Kind::Method,
            Referent::Function(_) | Referent::FunctionTemplate | Referent::Intrinsic { .. } => Kind::Function,
            Referent::Type(ty) => match program.types.get(ty) {
                Type::Struct(id) if program.types.structs[id].name.base == name => Kind::Struct,
                Type::Enum(id) if program.types.enums[id].name.base == name => Kind::Enum,
                _ => Kind::Type,
            },
            Referent::Template | Referent::BuiltinType => Kind::Type,
            Referent::Constant(..) if meaning.declared_at == Span::NONE => Kind::Constant,
            Referent::Constant(..) => Kind::Enumerator,
            Referent::Namespace => Kind::Namespace,
        }
    }
}

/// Drops the overloads that a call did not choose.
fn without_losers(mentions: Vec<Mention>) -> Vec<Mention> {
    let winners = |group: &[Mention]| {
        let has_chosen = group.iter().any(|mention| mention.role == Role::Use);
        group.iter().filter(|mention| !has_chosen || mention.role != Role::Candidate).cloned().collect::<Vec<_>>()
    };
    mentions.chunk_by(|a, b| a.place == b.place).flat_map(winners).collect()
}
