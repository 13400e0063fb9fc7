//! Variables, and how what they hold differs from the IR's view of it.
//!
//! The IR sees a `bool` in a buffer as a Boolean and a clip distance as a vector of its own. SPIR-V stores the one as
//! an integer and the other as a stretch of a shared array. A [`Form`] records such differences, so that one piece of
//! code loads and stores everything.

use hilsa_core::{Code, Id, Scalar, Stages};
use hilsa_interface::{Decoration as InlineDecoration, InlineOperands};
use hilsa_ir::{GlobalId, Space, TypeId};
use spirv::{Decoration, Op as Opcode, StorageClass, Word};

use super::{Extension, ModuleEmitter, class_of_space};
use crate::writer::{Words, string};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// Stored as the type that the IR has.
    Plain,
    /// A scalar or vector, stored as this other scalar or vector.
    Converted(TypeId),
    Composite(Id<Composite>),
    /// Its scalars are the elements of an array from `first` on. If those elements are vectors, it has `lane` of each.
    Scattered {
        scalar: Scalar,
        first: Index,
        lane: Option<Word>,
    },
}

impl Form {
    /// A scalar or vector that is stored as `stored`.
    pub fn stored_as(stored: TypeId, seen: TypeId) -> Self {
        if stored == seen { Self::Plain } else { Self::Converted(stored) }
    }

    pub fn scattered(scalar: Scalar, first: u32) -> Self {
        Self::Scattered { scalar, first: Index::Constant(first), lane: None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Index {
    Constant(u32),
    Computed(Word),
}

impl Index {
    /// An index past the end gives an undefined value in HLSL, but makes a module invalid if it is a constant.
    pub fn within(self, count: Option<u32>) -> Self {
        let last = count.map_or(i32::MAX as u32, |count| count.saturating_sub(1));
        if let Self::Constant(position) = self { Self::Constant(position.min(last)) } else { self }
    }
}

/// An aggregate whose type in memory is not that of its value.
pub(crate) enum Composite {
    Array {
        ty: Word,
        element: Form,
    },
    /// For each field of the IR's struct that takes room, its member's number and form.
    Struct {
        ty: Word,
        fields: Vec<Option<(u32, Form)>>,
    },
    /// A matrix stored as an array of its columns.
    Columns {
        ty: Word,
        scalar: Scalar,
    },
}

impl Composite {
    pub fn ty(&self) -> Word {
        let (Self::Array { ty, .. } | Self::Struct { ty, .. } | Self::Columns { ty, .. }) = *self;
        ty
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub id: Word,
    pub class: StorageClass,
    pub form: Form,
}

/// The type that holds a scalar where a Boolean may not stand.
pub(super) fn storable(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U32 } else { scalar }
}

impl ModuleEmitter<'_> {
    pub(super) fn new_variable(&mut self, class: StorageClass, ty: Word, name: &str) -> Word {
        self.new_initialised_variable(class, ty, name, None)
    }

    fn new_initialised_variable(&mut self, class: StorageClass, ty: Word, name: &str, value: Option<Word>) -> Word {
        let pointer = self.pointer_type(class, ty);
        let operands: Words = [class as Word].into_iter().chain(value).collect();
        let id = self.out.new_global(Opcode::Variable, pointer, &operands);
        self.out.name(id, name);
        id
    }

    /// A new variable of the entry point that holds a value as the IR has it.
    pub fn plain_variable(&mut self, class: StorageClass, ty: TypeId, name: &str) -> Variable {
        let stored = self.ty(ty);
        let variable = Variable { id: self.new_variable(class, stored, name), class, form: Form::Plain };
        self.entry.mention(variable)
    }

    /// A variable of the IR. Its first use may put it in a class that an instruction demands.
    pub fn global(&mut self, id: GlobalId, demanded: Option<StorageClass>) -> Variable {
        let global = &self.pool.globals[id];
        if global.space == Space::Shared && self.entry.is_outside(Stages::GROUPED) {
            self.error(Code::WrongStage, "only compute, mesh and amplification shaders have `groupshared` memory");
        }
        if let Some(&known) = self.globals.get(&id) {
            return self.entry.mention(known);
        }
        let class = demanded.unwrap_or(class_of_space(global.space));
        let value = global.initializer.filter(|_| class == StorageClass::Private).map(|value| self.constant(value));
        let ty = self.ty(global.ty);
        let variable = self.new_initialised_variable(class, ty, &global.name, value);
        if self.is_relaxed(global.ty) {
            self.out.decorate(variable, Decoration::RelaxedPrecision, &[]);
        }
        let variable = Variable { id: variable, class, form: Form::Plain };
        self.globals.insert(id, variable);
        self.entry.mention(variable)
    }

    /// Applies the decorations that the shader spells itself.
    pub(super) fn decorate_as_spelled(&mut self, target: Word, decorations: &[InlineDecoration]) {
        for decoration in decorations {
            let opcode = match decoration.operands {
                InlineOperands::Literals(_) => Opcode::Decorate,
                InlineOperands::Constants(_) => Opcode::DecorateId,
                InlineOperands::Strings(_) => Opcode::DecorateString,
            };
            if opcode != Opcode::Decorate {
                self.require_extension(Extension::HLSL_FUNCTIONALITY);
            }
            let operands = self.inline_operands(&decoration.operands);
            self.out.annotations.push(opcode, &[target, decoration.enumerant], &operands);
        }
    }

    pub(super) fn inline_operands(&mut self, operands: &InlineOperands) -> Words {
        match operands {
            InlineOperands::Literals(words) => Words::from_slice(words),
            InlineOperands::Constants(numbers) => numbers.iter().map(|&number| self.number(number)).collect(),
            InlineOperands::Strings(texts) => texts.iter().flat_map(|text| string(text)).collect(),
        }
    }
}
