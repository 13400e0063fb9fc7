//! Prints what instructions refer to outside their function, and declares it at its first use.

use hilsa_core::{Id, Number, Scalar};
use rustc_hash::FxHashMap;

use super::Named;
use crate::{ConstId, Constant, Foreign, ForeignOperand, FunctionId, GlobalId, Op, Pool, StructId, Type, TypeId};

impl Pool {
    pub fn type_name(&self, ty: TypeId) -> String {
        Symbols::new(self).ty(ty)
    }
}

pub(super) struct Symbols<'p> {
    pub(super) pool: &'p Pool,
    /// The structs and foreign forms so far, each after those that it mentions.
    pub(super) declarations: String,
    /// In the order of their numbers.
    pub(super) functions: Vec<FunctionId>,
    function_numbers: FxHashMap<FunctionId, FunctionId>,
    foreign_numbers: FxHashMap<Id<Foreign>, Id<Foreign>>,
    struct_names: FxHashMap<StructId, String>,
    /// How many structs have each name.
    name_counts: FxHashMap<&'p str, u32>,
}

impl<'p> Symbols<'p> {
    pub(super) fn new(pool: &'p Pool) -> Self {
        Self {
            pool,
            declarations: String::new(),
            functions: Vec::new(),
            function_numbers: FxHashMap::default(),
            foreign_numbers: FxHashMap::default(),
            struct_names: FxHashMap::default(),
            name_counts: FxHashMap::default(),
        }
    }

    /// The id that the function has in the text.
    pub(super) fn function(&mut self, id: FunctionId) -> FunctionId {
        *self.function_numbers.entry(id).or_insert_with(|| {
            self.functions.push(id);
            Id::new(self.functions.len() - 1)
        })
    }

    pub(super) fn global(&self, id: GlobalId) -> String {
        format!("${}", word_or_string(&format!("{}.{}", self.pool.globals[id].name, id.index())))
    }

    pub(super) fn ty(&mut self, ty: TypeId) -> String {
        match self.pool.ty(ty) {
            Type::Void => "void".into(),
            Type::Handle => "handle".into(),
            Type::Object(object) => object.name(),
            Type::Scalar(scalar) => scalar.name().into(),
            Type::Vector(scalar, lanes) => format!("{}x{lanes}", scalar.name()),
            Type::Matrix { scalar, rows, columns } => format!("{}x{rows}x{columns}", scalar.name()),
            Type::Array(element, length) => format!("[{}; {length}]", self.ty(element)),
            Type::RuntimeArray(element) => format!("[{}]", self.ty(element)),
            Type::Pointer(space, pointee) => format!("&{} {}", space.name(), self.ty(pointee)),
            Type::Foreign(id) => self.foreign(id),
            Type::Struct(id) => {
                let fields: Vec<_> = self.pool.structs[id].fields.iter().map(|field| field.ty).collect();
                if self.pool.tuples.get(&fields[..]) == Some(&ty) {
                    return format!("({})", list(fields.into_iter().map(|field| self.ty(field))));
                }
                self.struct_names.get(&id).cloned().unwrap_or_else(|| self.declare_struct(id))
            }
        }
    }

    fn declare_struct(&mut self, id: StructId) -> String {
        let definition = &self.pool.structs[id];
        let fields = list(definition.fields.iter().map(|field| {
            let order = if field.is_column_major { "column_major " } else { "" };
            format!("{}: {order}{}", word_or_string(&field.name), self.ty(field.ty))
        }));
        let count = self.name_counts.entry(&definition.name).or_default();
        let name = if *count == 0 { definition.name.to_string() } else { format!("{}.{count}", definition.name) };
        *count += 1;
        // The words in lower case are kept for the IR's own types.
        let name = if name.starts_with(char::is_uppercase) { word_or_string(&name) } else { string(&name) };
        self.declarations += &format!("struct {name} {{ {fields} }}\n");
        self.struct_names.insert(id, name.clone());
        name
    }

    pub(super) fn foreign(&mut self, id: Id<Foreign>) -> String {
        if let Some(&number) = self.foreign_numbers.get(&id) {
            return Op::Foreign(number).name();
        }
        let form = &self.pool.foreign[id];
        let mut pieces = vec![form.opcode.to_string()];
        pieces.extend(form.set.iter().map(|set| format!("set {}", string(set))));
        pieces.extend(form.interpolates.then(|| "interpolates".into()));
        pieces.extend(form.operands.iter().map(|&operand| match operand {
            ForeignOperand::Argument => "argument".into(),
            ForeignOperand::LiteralArgument => "literal_argument".into(),
            ForeignOperand::Constant(constant) => format!("constant {}", self.constant(constant)),
            ForeignOperand::Literal(constant) => format!("literal {}", self.constant(constant)),
            ForeignOperand::Type(ty) => format!("type {}", self.ty(ty)),
        }));
        pieces.extend(form.capabilities.iter().map(|capability| format!("capability {capability}")));
        pieces.extend(form.extensions.iter().map(|extension| format!("extension {}", string(extension))));
        pieces.extend(form.member_decorations.iter().map(|decoration| {
            let words = list(decoration.words.iter().map(u32::to_string));
            format!("decorate {} {} ({words})", self.ty(decoration.of), decoration.member)
        }));
        let number = Id::new(self.foreign_numbers.len());
        self.foreign_numbers.insert(id, number);
        let name = Op::Foreign(number).name();
        self.declarations += &format!("{name} = {}\n", pieces.join(" "));
        name
    }

    pub(super) fn constant(&mut self, id: ConstId) -> String {
        let (pool, ty) = (self.pool, self.pool.constant_type(id));
        match pool.constant(id) {
            Constant::Scalar(scalar) => number(*scalar),
            Constant::Composite(parts) => {
                let parts = list(parts.iter().map(|&part| self.constant(part)));
                if ty.is_vector() { format!("{{{parts}}}") } else { format!("{{{parts}}}: {}", self.ty(ty)) }
            }
            Constant::Zero => format!("zero: {}", self.ty(ty)),
            Constant::Undef => format!("undef: {}", self.ty(ty)),
        }
    }
}

fn number(number: Number) -> String {
    match number.scalar() {
        Scalar::Bool => number.to_string(),
        scalar if number.to_f64().is_nan() => format!("nan.{:x}.{}", number.bits(), scalar.name()),
        scalar => format!("{number}{}", scalar.name()),
    }
}

pub(super) fn string(text: &str) -> String {
    format!("\"{}\"", text.escape_default())
}

pub(super) fn word_or_string(text: &str) -> String {
    let is_word = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte));
    if is_word { text.into() } else { string(text) }
}

pub(super) fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
