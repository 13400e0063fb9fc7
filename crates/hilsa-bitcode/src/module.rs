//! The module and what it declares: types, constants, variables and functions.

use hilsa_core::{Arena, Id};
use smol_str::SmolStr;

use crate::codes::METADATA_KINDS;
use crate::interner::Interner;
use crate::{Body, InstId, Label, Metadata, MetadataId};

pub type TypeId = Id<Type>;
pub type FunctionId = Id<Function>;
pub type GlobalId = Id<Global>;
pub type ConstantId = Id<(TypeId, Constant)>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    /// Of the parameters of the functions that debug information calls.
    Metadata,
    Half,
    Float,
    Double,
    Int(u8),
    /// With its address space.
    Pointer(TypeId, u8),
    Array(TypeId, u32),
    Vector(TypeId, u16),
    /// A literal struct has an empty name.
    Struct(Box<str>, Box<[TypeId]>),
    /// The result and the parameters.
    Function(TypeId, Box<[TypeId]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Zero,
    Undef,
    /// The bit pattern of an integer or a floating-point number, zero-extended.
    Bits(u64),
    Aggregate(Box<[Value]>),
    /// The bit patterns of an array or vector of numbers.
    Data(Box<[u64]>),
    /// A global and the constant indices of an address inside it.
    Address(Box<[Value]>),
    /// A pointer as one of another type.
    Cast(Value),
}

impl Constant {
    /// The values that it is made of.
    pub fn parts(&self) -> &[Value] {
        match self {
            Self::Aggregate(parts) | Self::Address(parts) => parts,
            Self::Cast(pointer) => std::slice::from_ref(pointer),
            Self::Zero | Self::Undef | Self::Bits(_) | Self::Data(_) => &[],
        }
    }
}

/// Any operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Global(GlobalId),
    Function(FunctionId),
    Constant(ConstantId),
    Param(u32),
    Inst(InstId),
    Label(Label),
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Box<str>,
    pub content: TypeId,
    pub address_space: u8,
    pub is_constant: bool,
    pub is_internal: bool,
    pub initializer: Option<Value>,
    pub alignment: u32,
}

/// An attribute of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    NoDuplicate,
    NoReturn,
    NoUnwind,
    ReadNone,
    ReadOnly,
    /// A key and a value that mean something to the target.
    Text(SmolStr, SmolStr),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Box<str>,
    /// Whether other modules cannot refer to it. Only a function that was read can be.
    pub is_internal: bool,
    pub(crate) signature: TypeId,
    pub(crate) pointer: TypeId,
    pub(crate) attributes: Option<Id<Box<[Attribute]>>>,
    pub body: Option<Body>,
}

#[derive(Debug, Default)]
pub struct Module {
    pub(crate) triple: Box<str>,
    pub(crate) data_layout: Box<str>,
    pub(crate) types: Interner<Type>,
    /// The type of nearly every constant, which saves looking it up.
    word: Option<TypeId>,
    pub(crate) constants: Interner<(TypeId, Constant)>,
    /// The small 32-bit integers by their value: opcodes, tags and indices.
    small_words: Vec<Option<Value>>,
    /// Each with the type of its address.
    pub(crate) globals: Vec<(Global, TypeId)>,
    pub(crate) functions: Arena<Function>,
    pub(crate) attributes: Interner<Box<[Attribute]>>,
    pub(crate) metadata: Interner<Metadata>,
    /// For each constant, the metadata that holds it.
    pub(crate) constant_metadata: Vec<Option<MetadataId>>,
    pub(crate) metadata_kinds: Interner<SmolStr>,
    pub(crate) named_metadata: Vec<(Box<str>, Vec<MetadataId>)>,
}

impl Module {
    pub fn new(triple: &str, data_layout: &str) -> Self {
        let mut metadata_kinds = Interner::with_capacity(METADATA_KINDS.len() + 4);
        METADATA_KINDS.iter().for_each(|&name| _ = metadata_kinds.intern(SmolStr::new_static(name)));
        Self {
            metadata_kinds,
            triple: triple.into(),
            data_layout: data_layout.into(),
            types: Interner::with_capacity(48),
            constants: Interner::with_capacity(96),
            small_words: vec![None; 256],
            metadata: Interner::with_capacity(192),
            ..Self::default()
        }
    }

    pub fn ty(&mut self, ty: Type) -> TypeId {
        self.types.intern(ty)
    }

    pub fn int_type(&mut self, bits: u8) -> TypeId {
        if bits == 32 {
            return *self.word.get_or_insert_with(|| self.types.intern(Type::Int(32)));
        }
        self.ty(Type::Int(bits))
    }

    /// Two structs must not have the same name and different fields.
    pub fn struct_type(&mut self, name: &str, fields: &[TypeId]) -> TypeId {
        self.ty(Type::Struct(name.into(), fields.into()))
    }

    #[inline]
    pub fn definition(&self, ty: TypeId) -> &Type {
        &self.types[ty]
    }

    /// Gives each constant the one form that LLVM has for it, since readers expect no other.
    pub fn constant(&mut self, ty: TypeId, constant: Constant) -> Value {
        let constant = match constant {
            Constant::Bits(0) => Constant::Zero,
            Constant::Data(elements) if elements.iter().all(|&bits| bits == 0) => Constant::Zero,
            Constant::Aggregate(parts) => self.aggregate(ty, parts),
            other => other,
        };
        Value::Constant(self.constants.intern((ty, constant)))
    }

    fn aggregate(&self, ty: TypeId, parts: Box<[Value]>) -> Constant {
        let is = |part: Value, blank: &Constant| matches!(part, Value::Constant(id) if self.constants[id].1 == *blank);
        let blank = [Constant::Zero, Constant::Undef].into_iter().find(|it| parts.iter().all(|&part| is(part, it)));
        let data = || {
            let (Type::Array(element, _) | Type::Vector(element, _)) = self.types[ty] else { return None };
            // LLVM 3.7 has no data of `half` or `i1`.
            let is_data = matches!(self.types[element], Type::Int(8 | 16 | 32 | 64) | Type::Float | Type::Double);
            is_data.then(|| parts.iter().map(|&part| self.bits_of(part)).collect::<Option<_>>())?.map(Constant::Data)
        };
        blank.or_else(data).unwrap_or(Constant::Aggregate(parts))
    }

    /// An integer constant, of which the low `bits` count.
    pub fn int(&mut self, bits: u8, value: u64) -> Value {
        let ty = self.int_type(bits);
        self.constant(ty, Constant::Bits(value & u64::MAX >> (64 - bits)))
    }

    #[inline]
    pub fn i32(&mut self, value: u32) -> Value {
        if let Some(&Some(known)) = self.small_words.get(value as usize) {
            return known;
        }
        let constant = self.int(32, value.into());
        if let Some(slot) = self.small_words.get_mut(value as usize) {
            *slot = Some(constant);
        }
        constant
    }

    /// The bit pattern of a scalar constant.
    pub fn bits_of(&self, value: Value) -> Option<u64> {
        let Value::Constant(constant) = value else { return None };
        match self.constants[constant].1 {
            Constant::Zero => Some(0),
            Constant::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn undef(&mut self, ty: TypeId) -> Value {
        self.constant(ty, Constant::Undef)
    }

    pub fn add_global(&mut self, global: Global) -> Value {
        let pointer = self.ty(Type::Pointer(global.content, global.address_space));
        self.globals.push((global, pointer));
        Value::Global(Id::new(self.globals.len() - 1))
    }

    /// Adds an external function, which has no body until [`define`](Self::define) gives it one.
    pub fn declare(&mut self, name: &str, result: TypeId, params: &[TypeId], attributes: &[Attribute]) -> FunctionId {
        let signature = self.ty(Type::Function(result, params.into()));
        let pointer = self.ty(Type::Pointer(signature, 0));
        let attributes = (!attributes.is_empty()).then(|| self.attributes.intern(attributes.into()));
        self.functions.push(Function {
            name: name.into(),
            is_internal: false,
            signature,
            pointer,
            attributes,
            body: None,
        })
    }

    pub fn define(&mut self, function: FunctionId, body: Body) {
        self.functions[function].body = Some(body);
    }

    pub fn data_layout(&self) -> &str {
        &self.data_layout
    }

    pub fn functions(&self) -> &Arena<Function> {
        &self.functions
    }

    pub fn attributes_of(&self, function: FunctionId) -> &[Attribute] {
        self.functions[function].attributes.map_or(&[], |list| &self.attributes[list])
    }

    pub fn globals(&self) -> impl Iterator<Item = &Global> {
        self.globals.iter().map(|(global, _)| global)
    }

    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id.index()].0
    }

    pub fn constant_of(&self, id: ConstantId) -> &Constant {
        &self.constants[id].1
    }

    pub fn instruction_count(&self) -> u32 {
        self.functions.values().iter().filter_map(|function| Some(function.body.as_ref()?.insts.len() as u32)).sum()
    }

    /// The types of a function's result and parameters.
    #[inline]
    pub fn signature(&self, function: FunctionId) -> (TypeId, &[TypeId]) {
        match &self.types[self.functions[function].signature] {
            Type::Function(result, params) => (*result, params),
            other => unreachable!("a function of type {other:?}"),
        }
    }

    /// The type of a value that belongs to no function.
    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        match value {
            Value::Global(global) => self.globals[global.index()].1,
            Value::Function(function) => self.functions[function].pointer,
            Value::Constant(constant) => self.constants[constant].0,
            local => panic!("{local:?} means nothing outside its function"),
        }
    }

    /// The type of an operand in `function`, whose code is `body`.
    #[inline]
    pub fn operand_type(&self, function: FunctionId, body: &Body, value: Value) -> TypeId {
        match value {
            Value::Param(index) => self.signature(function).1[index as usize],
            Value::Inst(inst) => body.insts[inst].ty,
            _ => self.type_of(value),
        }
    }

    pub(crate) fn pointee(&self, pointer: TypeId) -> TypeId {
        match self.types[pointer] {
            Type::Pointer(pointee, _) => pointee,
            ref other => panic!("{other:?} is no pointer"),
        }
    }
}

/// The value of the `width`-bit pattern `bits` in two's complement, as LLVM stores and prints every integer.
pub(crate) fn sign_extend(bits: u64, width: u8) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}
