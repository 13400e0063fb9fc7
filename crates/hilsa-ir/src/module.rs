//! A whole shader or library.

use hilsa_core::{Arena, EntryId, Id, Number, Span, VaryingId};
use rustc_hash::FxHashMap;

use crate::debug::DebugInfo;
use crate::{ConstId, Constant, Function, Scope, Space, Struct, Type, TypeId, types};

pub type FunctionId = Id<Function>;
pub type GlobalId = Id<Global>;

#[derive(Debug, Default)]
pub struct Module {
    pub pool: Pool,
    pub functions: Arena<Function>,
    pub entries: Vec<Entry>,
    pub exports: Vec<Export>,
}

impl Module {
    /// Empties the functions once they have been copied, so that the next pass takes their memory and no fresh pages.
    pub fn release_bodies(&mut self) {
        for function in self.functions.values_mut().iter_mut().filter(|function| !function.is_import) {
            *function = function.blank(0);
        }
    }

    /// The functions that run without being called from within the module. After optimisation no other is used.
    pub fn roots(&self) -> Vec<FunctionId> {
        let of_entries = self.entries.iter().flat_map(|entry| [Some(entry.function), entry.patch_constants]).flatten();
        let mut roots: Vec<_> = of_entries.chain(self.exports.iter().map(|export| export.function)).collect();
        roots.sort_unstable();
        roots.dedup();
        roots
    }
}

/// The code of an entry point. Its functions take and return nothing, and begin by initialising the statics.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub id: EntryId,
    pub function: FunctionId,
    /// A hull shader's second phase, which runs once for each patch.
    pub patch_constants: Option<FunctionId>,
}

/// A function that a library offers to other libraries.
#[derive(Clone, Debug)]
pub struct Export {
    pub function: FunctionId,
    /// The name that a linker sees.
    pub symbol: Box<str>,
}

/// A variable outside any function, in the `Private`, `Shared` or `Constant` space.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: Box<str>,
    pub space: Space,
    pub ty: TypeId,
    pub initializer: Option<ConstId>,
    pub span: Span,
}

/// An instruction or type that the shader spells in SPIR-V's own terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Foreign {
    pub opcode: u32,
    /// The extended instruction set, if any.
    pub set: Option<Box<str>>,
    pub operands: Vec<ForeignOperand>,
    /// Whether the first argument is a stage input, to be traced like that of an [`Op::Interpolate`](crate::Op).
    pub interpolates: bool,
    pub capabilities: Vec<u32>,
    pub extensions: Vec<Box<str>>,
    /// Those of the structs that a type is made of, such as the offsets behind a pointer.
    pub member_decorations: Vec<MemberDecoration>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberDecoration {
    pub of: TypeId,
    pub member: u32,
    /// The enumerant and its literal operands.
    pub words: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ForeignOperand {
    /// The instruction's next argument, by id.
    Argument,
    /// The instruction's next argument, which must be constant, as literal words.
    LiteralArgument,
    Constant(ConstId),
    Literal(ConstId),
    Type(TypeId),
}

/// Everything that instructions refer to outside their function, other functions aside.
#[derive(Debug)]
pub struct Pool {
    pub structs: Arena<Struct>,
    pub globals: Arena<Global>,
    pub foreign: Arena<Foreign>,
    /// The names of local variables, and `printf` formats.
    pub strings: Arena<Box<str>>,
    pub scopes: Arena<Scope>,
    pub debug: DebugInfo,
    /// The greatest value of each component of the inputs that have one, such as a thread's place in its group.
    pub input_maxima: Vec<(VaryingId, [u32; 3])>,
    pub(crate) types: Vec<Type>,
    pub(crate) contents: Vec<types::Contents>,
    pub(crate) type_ids: FxHashMap<Type, TypeId>,
    pub(crate) tuples: FxHashMap<Box<[TypeId]>, TypeId>,
    pub(crate) constants: Arena<(TypeId, Constant)>,
    /// Scalars are kept apart, being most of all constants and quick to compare.
    pub(crate) number_ids: FxHashMap<Number, ConstId>,
    pub(crate) constant_ids: FxHashMap<(TypeId, Constant), ConstId>,
    /// For `Zero` and `Undef`, by whether it is the first.
    pub(crate) blank_ids: FxHashMap<(TypeId, bool), ConstId>,
}

impl Default for Pool {
    fn default() -> Self {
        let types: Vec<_> = types::predefined().map(|(ty, _)| ty).collect();
        Self {
            structs: Arena::default(),
            globals: Arena::default(),
            foreign: Arena::default(),
            strings: Arena::default(),
            scopes: Arena::default(),
            debug: DebugInfo::default(),
            input_maxima: Vec::new(),
            type_ids: types::predefined().collect(),
            contents: types.iter().copied().map(types::Contents::of_leaf).collect(),
            types,
            tuples: FxHashMap::default(),
            constants: Arena::default(),
            number_ids: FxHashMap::default(),
            blank_ids: FxHashMap::default(),
            constant_ids: FxHashMap::default(),
        }
    }
}
