//! The names by which DXIL libraries are linked. They are those of Microsoft's C++ compiler, as DXC writes them.

use std::fmt::Write;
use std::mem;

use hilsa_core::Number;
use hilsa_sema::{
    FunctionId, Name, Numeric, Parameter, Passing, Program, ScalarType, Shape, TemplateArgument, Type, TypeId,
};

use crate::resource::extents;

/// Only the first ten names, and the first ten parameter types, can be referred back to.
const BACK_REFERENCES: usize = 10;

/// Stands in for template arguments nested deeper, whose text can grow exponentially.
const MAX_DEPTH: u32 = 16;

/// The linker's name of a function, with the byte 1 in front by which LLVM marks a name as final.
pub fn mangle(program: &Program, id: FunctionId) -> String {
    let function = &program[id];
    let mut mangler = Mangler { program, text: "\u{1}?".into(), names: Vec::new(), parameters: Vec::new(), depth: 0 };
    mangler.qualified(&function.name, &function.template_arguments);
    mangler.text += if function.this.is_some() { "QAA" } else { "YA" };
    mangler.result(function.result);
    function.parameters.iter().for_each(|&parameter| mangler.parameter(parameter));
    mangler.text + if function.parameters.is_empty() { "XZ" } else { "@Z" }
}

fn scalar_code(scalar: ScalarType) -> &'static str {
    match scalar {
        ScalarType::Bool => "_N",
        ScalarType::Int | ScalarType::LiteralInt => "H",
        ScalarType::Uint => "I",
        ScalarType::Int16 => "F",
        ScalarType::Uint16 => "G",
        ScalarType::Int64 => "_J",
        ScalarType::Uint64 => "_K",
        ScalarType::Float | ScalarType::LiteralFloat => "M",
        ScalarType::Double => "N",
        ScalarType::Float16 => "$f16@",
        ScalarType::Half => "$halff@",
        ScalarType::Min10Float | ScalarType::NativeMin10Float => "$min10f@",
        ScalarType::Min12Int | ScalarType::NativeMin12Int => "$min12i@",
        ScalarType::Min16Float | ScalarType::NativeMin16Float => "$min16f@",
        ScalarType::Min16Int | ScalarType::NativeMin16Int => "$min16i@",
        ScalarType::Min16Uint | ScalarType::NativeMin16Uint => "$min16ui@",
        ScalarType::PackedInt8 => "$i8_4pk@",
        ScalarType::PackedUint8 => "$ui8_4pk@",
    }
}

struct Mangler<'a> {
    program: &'a Program,
    text: String,
    names: Vec<String>,
    /// Each with its qualifier, and whether it is only an input.
    parameters: Vec<(TypeId, &'static str, bool)>,
    depth: u32,
}

impl Mangler<'_> {
    fn number(&mut self, value: i64) {
        if value < 0 {
            self.text.push('?');
        }
        match value.unsigned_abs() {
            small @ 1..=10 => self.text.push(char::from(b'0' + small as u8 - 1)),
            other => {
                let nibbles = (u64::BITS - other.leading_zeros()).div_ceil(4).max(1);
                self.text.extend((0..nibbles).rev().map(|at| char::from(b'A' + (other >> (4 * at) & 15) as u8)));
                self.text.push('@');
            }
        }
    }

    fn name(&mut self, name: &str) {
        match self.names.iter().take(BACK_REFERENCES).position(|known| known == name) {
            Some(index) => _ = write!(self.text, "{index}"),
            None => {
                _ = write!(self.text, "{name}@");
                self.names.push(name.into());
            }
        }
    }

    /// A template's name and arguments are spelled on their own, and then count as one name.
    fn instance(&mut self, name: &str, arguments: &[TemplateArgument]) {
        if arguments.is_empty() {
            return self.name(name);
        }
        let outer = (mem::replace(&mut self.text, "?$".into()), mem::take(&mut self.names));
        self.name(name);
        self.depth += 1;
        for argument in arguments {
            match *argument {
                TemplateArgument::Type(ty) if self.depth < MAX_DEPTH => self.ty(ty),
                TemplateArgument::Value(value) => {
                    self.text += "$0";
                    self.number(value.to_i64());
                }
                _ => self.text.push('X'),
            }
        }
        self.depth -= 1;
        let spelled = mem::take(&mut self.text);
        (self.text, self.names) = outer;
        self.name(&spelled);
    }

    fn qualified(&mut self, name: &Name, arguments: &[TemplateArgument]) {
        self.instance(if name.base.is_empty() { "<unnamed-tag>" } else { &name.base }, arguments);
        name.scope.iter().flat_map(|scope| scope.rsplit("::")).for_each(|scope| self.name(scope));
        self.text.push('@');
    }

    /// A built-in class, with an element type and numbers as its template arguments.
    fn class(&mut self, tag: char, name: &str, element: Option<TypeId>, numbers: &[u32]) {
        let numbers = numbers.iter().map(|&number| TemplateArgument::Value(Number::u32(number)));
        let arguments: Vec<_> = element.map(TemplateArgument::Type).into_iter().chain(numbers).collect();
        self.text.push(tag);
        self.instance(name, &arguments);
        self.text.push('@');
    }

    fn ty(&mut self, ty: TypeId) {
        let types = &self.program.types;
        match types.get(ty) {
            Type::Numeric(Numeric { scalar, shape }) => match (Some(TypeId::scalar(scalar)), shape) {
                (_, Shape::Scalar) => self.text += scalar_code(scalar),
                (element, Shape::Vector(lanes)) => self.class('V', "vector", element, &[lanes.into()]),
                (element, Shape::Matrix { rows, columns }) => {
                    self.class('V', "matrix", element, &[rows.into(), columns.into()]);
                }
            },
            Type::Array(..) => self.array(ty, ""),
            Type::Struct(id) => {
                let record = &types.structs[id];
                self.text.push(if record.is_class { 'V' } else { 'U' });
                self.qualified(&record.name, &record.template_arguments);
            }
            Type::Enum(id) => {
                self.text += "W4";
                self.qualified(&types.enums[id].name, &[]);
            }
            Type::Resource(resource) => {
                let samples = resource.kind.shape().filter(|shape| shape.is_multisampled()).map(|_| resource.detail);
                let tag = if resource.element.is_some() { 'V' } else { 'U' };
                self.class(tag, &resource.name(), resource.element, samples.as_slice());
            }
            Type::Patch { output, element, count } => {
                self.class('V', if output { "OutputPatch" } else { "InputPatch" }, Some(element), &[count]);
            }
            Type::Stream(topology, element) => self.class('V', topology.template_name(), Some(element), &[]),
            Type::RayQuery { ray_flags, .. } => self.class('V', "RayQuery", None, &[ray_flags]),
            Type::Node(kind, record) => self.class('U', kind.type_name(), record, &[]),
            Type::HitObject => {
                self.text.push('V');
                self.qualified(&Name { scope: Some("dx".into()), base: "HitObject".into() }, &[]);
            }
            _ => self.text.push('X'),
        }
    }

    fn array(&mut self, ty: TypeId, qualifier: &str) {
        let (types, extents) = (&self.program.types, extents(&self.program.types, ty));
        self.text.push('Y');
        self.number(extents.len() as i64);
        extents.into_iter().for_each(|extent| self.number(extent.into()));
        self.text += qualifier;
        self.ty(types.innermost(ty));
    }

    fn result(&mut self, ty: TypeId) {
        self.text += match self.program.types.get(ty) {
            Type::Array(..) => "$$B",
            _ if ty.is_const() => "?B",
            Type::Void | Type::Numeric(Numeric { shape: Shape::Scalar, .. }) => "",
            _ => "?A",
        };
        self.ty(ty);
    }

    fn parameter(&mut self, Parameter { local, passing }: Parameter) {
        let declared = self.program[local].ty;
        let (ty, kind) = (declared.unqualified(), self.program.types.get(declared));
        // DXC passes structs and arrays by address anyway, so of its `out` parameters only the others are references.
        let qualifier = match (kind, passing) {
            (Type::Array(..), Passing::In) if declared.is_const() => "$$CB",
            (_, Passing::In) => "",
            (Type::Array(..), _) => "$$CA",
            (Type::Struct(_), _) => "",
            _ => "AIA",
        };
        let key = (ty, qualifier, passing == Passing::In);
        if let Some(index) = self.parameters.iter().take(BACK_REFERENCES).position(|&it| it == key) {
            _ = write!(self.text, "{index}");
            return;
        }
        let start = self.text.len();
        if matches!(kind, Type::Array(..)) {
            self.array(ty, qualifier);
        } else {
            self.text += qualifier;
            self.ty(ty);
        }
        if self.text.len() > start + 1 {
            self.parameters.push(key);
        }
    }
}
