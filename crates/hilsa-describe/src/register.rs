//! What the `register` annotations on a declaration mean, and which of them are mistakes.

use hilsa_core::{Access, BindingModel, Code, Diagnostic, ResourceClass, ResourceKind, Span};
use hilsa_sema::{Attribute, Attributes, Register, Storage, attributes};
use rustc_hash::FxHashSet;

use crate::{Describer, warnings};

/// What the annotations stand on.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    /// A resource, an array of them, or a buffer block.
    Resource(ResourceKind, Access),
    Number {
        in_block: bool,
    },
    /// A struct or an array of them, and for each class whether it holds such a resource.
    Instance {
        classes: [bool; 4],
        in_block: bool,
    },
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Registers {
    /// The first slot and the space for each class.
    slots: [Option<(u32, Option<u32>)>; 4],
    /// From `register(space1)`.
    space: Option<u32>,
    /// The row of `$Globals`.
    pub row: Option<u32>,
    /// The class of the letter that a texture or sampler has in place of its own.
    pub other_class: Option<ResourceClass>,
}

impl Registers {
    /// The first slot and the space that resources of a class are given.
    pub fn of(&self, class: ResourceClass) -> (Option<u32>, Option<u32>) {
        let slot = self.slots[class as usize];
        (slot.map(|(slot, _)| slot), slot.and_then(|(_, space)| space).or(self.space))
    }
}

/// An annotation with a letter and a number.
#[derive(Clone, Copy)]
struct Slot {
    letter: char,
    number: u32,
    space: Option<u32>,
    span: Span,
}

impl Slot {
    fn class(self) -> Option<ResourceClass> {
        ResourceClass::ALL.into_iter().find(|class| class.letter() == self.letter)
    }
}

fn annotations(attributes: &Attributes) -> impl Iterator<Item = (Register, Span)> {
    attributes!(attributes, Attribute::Register(register) => *register)
}

impl Describer<'_> {
    pub(crate) fn registers(&mut self, attributes: &Attributes, name: &str, subject: Subject) -> Registers {
        let mut registers = Registers::default();
        let mut seen: Vec<Slot> = Vec::new();
        for (Register { slot, space }, span) in annotations(attributes) {
            let Some((letter, number)) = slot else {
                registers.space = space;
                continue;
            };
            let slot = Slot { letter, number, space, span };
            if let Some(&earlier) = seen.iter().find(|earlier| earlier.letter == letter) {
                self.report_repeat(name, earlier, slot);
                continue;
            }
            seen.push(slot);
            match subject {
                Subject::Resource(kind, access) => self.on_resource(name, kind, access, slot, &mut registers),
                Subject::Number { in_block } => self.on_number(name, in_block, slot, &mut registers),
                Subject::Instance { classes, in_block } => {
                    self.on_instance(name, classes, in_block, slot, &mut registers);
                }
            }
        }
        registers
    }

    fn report_repeat(&mut self, name: &str, earlier: Slot, slot: Slot) {
        let diagnostic = if (earlier.number, earlier.space.unwrap_or(0)) == (slot.number, slot.space.unwrap_or(0)) {
            Diagnostic::warning(warnings::REPEATED_REGISTER, slot.span, format!("`{name}` has this register twice"))
        } else {
            Diagnostic::error(
                Code::InvalidRegister,
                slot.span,
                format!("`{name}` has two different `{}` registers", slot.letter),
            )
        };
        self.diagnostics.report(diagnostic.related(earlier.span, "the first one is here"));
    }

    fn on_resource(&mut self, name: &str, kind: ResourceKind, access: Access, slot: Slot, registers: &mut Registers) {
        let class = kind.class(access);
        let chosen = &mut registers.slots[class as usize];
        if slot.letter == class.letter() {
            (*chosen, registers.other_class) = (Some((slot.number, slot.space)), None);
            return;
        }
        let message = format!("`{name}` needs a `{}` register, not `{}`", class.letter(), slot.letter);
        // Direct3D 9 had one register for a texture and its sampler.
        match (slot.letter, class) {
            ('s', ResourceClass::Srv) if kind.shape().is_some() => {}
            ('t', ResourceClass::Sampler) => {}
            _ => return self.diagnostics.report(Diagnostic::error(Code::InvalidRegister, slot.span, message)),
        }
        if chosen.is_none() {
            (*chosen, registers.other_class) = (Some((slot.number, slot.space)), slot.class());
        }
        self.diagnostics.warn(warnings::REGISTER_CLASS, slot.span, message);
    }

    fn on_number(&mut self, name: &str, in_block: bool, slot: Slot, registers: &mut Registers) {
        let Slot { letter, number, span, .. } = slot;
        let legacy = |message: String| Diagnostic::warning(warnings::LEGACY_REGISTER, span, message);
        let diagnostic = match letter {
            't' | 'u' | 's' => Diagnostic::error(
                Code::InvalidRegister,
                span,
                format!("`{name}` is a constant, and cannot have a `{letter}` register"),
            ),
            'c' if in_block => legacy(format!(
                "the register of `{name}` is ignored inside a buffer block; use `packoffset(c{number})`"
            )),
            _ if in_block => legacy(format!("the `{letter}` register of `{name}` is ignored inside a buffer block")),
            _ if slot.space.is_some() => Diagnostic::error(
                Code::InvalidRegister,
                span,
                format!("`{name}` is a constant of `$Globals`, and cannot have a space"),
            ),
            'c' => return registers.row = Some(number),
            _ => {
                registers.row =
                    registers.row.or((self.dialect.target.info().binding == BindingModel::Registers).then_some(number));
                legacy(format!("`{letter}` registers for constants are obsolete")).help("use a `c` register")
            }
        };
        self.diagnostics.report(diagnostic);
    }

    fn on_instance(&mut self, name: &str, classes: [bool; 4], in_block: bool, slot: Slot, registers: &mut Registers) {
        let unmatched = match slot.class() {
            Some(class) if classes[class as usize] => {
                return registers.slots[class as usize] = Some((slot.number, slot.space));
            }
            None if slot.letter == 'c' => {
                self.on_number(name, in_block, slot, registers);
                if in_block || !classes.contains(&true) {
                    return;
                }
                format!("the `c` register of `{name}` places only its constants, not its resources")
            }
            _ => format!("`{name}` has no member that takes a `{}` register", slot.letter),
        };
        self.diagnostics.warn(warnings::UNMATCHED_REGISTER, slot.span, unmatched);
    }

    /// Reports the annotations on whatever the host does not bind.
    pub(crate) fn check_ignored_registers(&mut self) {
        let program = self.program;
        // Each instance of a template repeats its declarations.
        let mut reported = FxHashSet::default();
        let globals = program.globals.values().iter().filter(|global| global.storage != Storage::Uniform);
        let globals = globals.map(|global| (&global.name.base, &global.attributes));
        let locals = program.locals.values().iter().map(|local| (&local.name, &local.attributes));
        for (name, attributes) in globals.chain(locals) {
            for (_, span) in annotations(attributes).filter(|&(_, span)| reported.insert(span)) {
                let message = format!("`register` has no effect on `{name}`, which the host does not bind");
                self.diagnostics.warn(warnings::IGNORED_REGISTER, span, message);
            }
        }
        for field in program.types.structs.values().iter().flat_map(|record| &record.fields) {
            for (_, span) in annotations(&field.attributes).filter(|&(_, span)| reported.insert(span)) {
                let message = format!("the field `{}` cannot have a register", field.name);
                let diagnostic = match self.dialect.target.info().binding {
                    BindingModel::Registers => Diagnostic::error(Code::InvalidRegister, span, message),
                    BindingModel::DescriptorSets => Diagnostic::warning(warnings::IGNORED_REGISTER, span, message),
                };
                self.diagnostics.report(diagnostic.help("put the register on the instance of the struct"));
            }
        }
    }
}
