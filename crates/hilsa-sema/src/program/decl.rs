//! Variables, buffer blocks and functions.

use std::fmt;
use std::sync::Arc;

use hilsa_core::{Id, Number, Span};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{Attribute, Attributes, EnumId, ExprId, StmtId, SubobjectKind, TemplateArgument, TypeId};

pub type GlobalId = Id<Global>;
pub type BlockId = Id<Block>;
pub type FunctionId = Id<Function>;
pub type LocalId = Id<Local>;

/// Displays as `outer::inner::base`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    /// The enclosing namespaces and structs, joined by `::`.
    pub scope: Option<Arc<str>>,
    pub base: SmolStr,
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.scope {
            Some(scope) => write!(f, "{scope}::{}", self.base),
            None => f.write_str(&self.base),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Name,
    pub span: Span,
    pub ty: TypeId,
    pub storage: Storage,
    /// The block that it is written in, whatever its storage.
    pub block: Option<BlockId>,
    pub attributes: Attributes,
    /// Has the variable's type. Only statics and specialisation constants have one; a static without is zero.
    pub initializer: Option<ExprId>,
    /// Whether anything but its initializer may write to it.
    pub is_written: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Provided by the host: a resource, a constant of a block or of `$Globals`, or a struct of both.
    Uniform,
    /// Initialised before the entry point runs, in declaration order. With `vk::ext_builtin_input` or
    /// `vk::ext_builtin_output`, a built-in variable instead.
    Static,
    /// A static local whose initializer must wait for [`StmtKind::InitializeOnce`](super::StmtKind).
    LazyStatic,
    GroupShared,
    SpecConstant {
        id: u32,
        default: Number,
    },
}

/// A `static const` number or a value of an enum, outside any function or template.
#[derive(Clone, Debug)]
pub struct NamedConstant {
    pub name: Name,
    pub value: Number,
    pub enumeration: Option<EnumId>,
}

/// A `cbuffer` or `tbuffer`.
#[derive(Clone, Debug)]
pub struct Block {
    pub name: Name,
    pub span: Span,
    pub is_texture_buffer: bool,
    pub attributes: Attributes,
    /// Every variable in it, of any storage, without those of nested blocks.
    pub members: Vec<GlobalId>,
    /// How many globals are declared before its closing brace.
    pub end: usize,
}

/// A function, a method, or one instance of a template.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    /// The name in the definition, if there is one.
    pub span: Span,
    pub template_arguments: Box<[TemplateArgument]>,
    /// The struct of a method that is not static.
    pub this: Option<TypeId>,
    pub parameters: SmallVec<[Parameter; 3]>,
    pub result: TypeId,
    /// The semantic and interpolation of the result are among these.
    pub attributes: Attributes,
    /// A called function lacks one only if a library imports it or it has `vk::ext_instruction` or
    /// `vk::ext_type_def`. Control may run off the end of a body, with an undefined result.
    pub body: Option<StmtId>,
    /// As in C++: declared so, defined in a struct, or made from a template. It is exported only by `export`.
    pub is_inline: bool,
    /// The functions that the body calls, with the place of each call. No cycle can be reached from an entry point
    /// or an export.
    pub calls: SmallVec<[(FunctionId, Span); 2]>,
    /// The [`Builtin`](super::ExprKind::Builtin) expressions of the body.
    pub builtin_calls: SmallVec<[ExprId; 4]>,
}

/// The SPIR-V instruction that a function stands for.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    pub opcode: u32,
    /// The extended instruction set, if any.
    pub set: Option<&'a str>,
    /// A type whose id comes before the arguments.
    pub type_operand: Option<TypeId>,
}

impl Instruction<'_> {
    /// Whether this is one of GLSL's `InterpolateAt` instructions, which take a stage input itself and not its value.
    pub fn interpolates(self) -> bool {
        self.set == Some("GLSL.std.450") && (76..=78).contains(&self.opcode)
    }
}

impl Function {
    /// What `vk::ext_instruction` says. That cannot spell a type as an operand, so DXC's headers rely on one name.
    pub fn instruction(&self) -> Option<Instruction<'_>> {
        const COOPERATIVE_MATRIX_LENGTH: u32 = 4460;
        if let [TemplateArgument::Type(matrix)] = *self.template_arguments
            && &*self.name.base == "__builtin_spv_CooperativeMatrixLengthKHR"
        {
            return Some(Instruction { opcode: COOPERATIVE_MATRIX_LENGTH, set: None, type_operand: Some(matrix) });
        }
        let mut written =
            crate::attributes!(self.attributes, Attribute::VkExtInstruction { opcode, set } => (opcode, set));
        written.next_back().map(|((&opcode, set), _)| Instruction { opcode, set: set.as_deref(), type_operand: None })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Holds the name, type and attributes.
    pub local: LocalId,
    pub passing: Passing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    In,
    /// The argument is an [`ExprKind::Output`](super::ExprKind::Output), as for `InOut`.
    Out,
    InOut,
    /// The argument is a place of the parameter's type, and no copy is made: a `groupshared` or `vk::ext_reference`
    /// parameter, or the destination of an atomic operation.
    Reference,
}

/// A parameter or a local variable.
#[derive(Clone, Debug)]
pub struct Local {
    pub name: SmolStr,
    pub span: Span,
    pub ty: TypeId,
    pub attributes: Attributes,
    /// Whether anything but its initializer or argument may write to it, or takes it by reference. Calling a
    /// method on it counts.
    pub is_written: bool,
}

#[derive(Clone, Debug)]
pub struct Subobject {
    pub name: SmolStr,
    pub span: Span,
    pub kind: SubobjectKind,
    /// As many as its kind has, and of the right sorts.
    pub values: Vec<(SubobjectValue, Span)>,
}

#[derive(Clone, Debug)]
pub enum SubobjectValue {
    Text(Box<str>),
    Number(u32),
}
