//! Translates a legalised program into an LLVM module, nearly one instruction for one.

mod blocks;
mod call;
mod debug;
mod function;
mod graph;
mod memory;
mod scalar;
mod types;

use hilsa_bitcode as ll;
use hilsa_core::{ResourceId, Scalar, Stages};
use hilsa_ir::{Function, FunctionId, GlobalId, Space, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{ShaderFlags, size_and_alignment};
use crate::metadata::tags::attribute;
use crate::ops::Slot;
use crate::program::{Program, Unit};

pub(crate) use debug::DebugInfo;
pub(crate) use scalar::{OPERATORS, PREDICATES};
pub(crate) use types::SHARED_ADDRESS_SPACE;

const TRIPLE: &str = "dxil-ms-dx";
const MIN_PRECISION_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
const NATIVE_16BIT_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

/// The fields of a named struct, and what else tells it from its namesakes.
type StructIdentity = (Box<[ll::TypeId]>, Box<str>);

/// An LLVM module in the making. Functions are declared at once, and all else when it is first used, since the
/// validator refuses unused declarations.
pub(crate) struct Emitter<'p> {
    pub program: &'p Program<'p>,
    pub module: ll::Module,
    pub debug: Option<DebugInfo<'p>>,
    /// One for each of the program's units.
    pub functions: Vec<ll::FunctionId>,
    /// The IR's structs that have been translated, by name.
    pub structs: Vec<(&'p str, ll::TypeId)>,
    /// For each bound resource, the type that describes it, and in a library its variable.
    pub resources: FxHashMap<ResourceId, ResourceSymbol>,
    imports: FxHashMap<FunctionId, ll::FunctionId>,
    globals: FxHashMap<GlobalId, ll::Value>,
    operations: FxHashMap<(&'static str, Option<ll::TypeId>), ll::FunctionId>,
    zeros: FxHashMap<&'static str, ll::Value>,
    /// The features that the types made so far would need.
    widths: ShaderFlags,
    scalars: [Option<ll::TypeId>; Scalar::ALL.len()],
    memory_types: FxHashMap<TypeId, ll::TypeId>,
    struct_names: FxHashMap<Box<str>, Vec<StructIdentity>>,
    symbols: FxHashSet<Box<str>>,
}

#[derive(Clone, Copy)]
pub(crate) struct ResourceSymbol {
    pub range_id: u32,
    /// A pointer to the resource's own type, for the metadata.
    pub description: ll::Value,
    /// A library's variable, and the type of one descriptor in it.
    pub variable: Option<(ll::Value, ll::TypeId)>,
}

impl<'p> Emitter<'p> {
    pub fn new(program: &'p Program<'p>, debug: Option<DebugInfo<'p>>) -> Self {
        let layout = if program.dialect.native_16bit { NATIVE_16BIT_LAYOUT } else { MIN_PRECISION_LAYOUT };
        let mut emitter = Self {
            program,
            module: ll::Module::new(TRIPLE, layout),
            debug,
            functions: Vec::new(),
            structs: Vec::new(),
            resources: FxHashMap::default(),
            imports: FxHashMap::default(),
            globals: FxHashMap::default(),
            operations: FxHashMap::default(),
            zeros: FxHashMap::default(),
            widths: ShaderFlags::empty(),
            scalars: Default::default(),
            memory_types: FxHashMap::default(),
            struct_names: FxHashMap::default(),
            symbols: FxHashSet::default(),
        };
        emitter.functions = program.units.iter().map(|unit| emitter.declare_unit(unit)).collect();
        for id in program.imports() {
            let import = &program.imports[id];
            let declared = emitter.declare(&import.name, import, &[], &[]);
            emitter.imports.insert(id, declared);
        }
        emitter
    }

    /// Gives the functions their bodies, and gives the flags of each, now with those that its types need.
    pub fn define_functions(&mut self) -> Vec<ShaderFlags> {
        let units = self.program.units.iter().zip(self.functions.clone());
        units.map(|(unit, id)| self.program.flags_for_validator(function::define(self, unit, id))).collect()
    }

    /// The next module then takes this one's memory.
    pub fn into_bitcode(self) -> Vec<u8> {
        self.module.to_bitcode()
    }

    pub fn import(&self, id: FunctionId) -> ll::FunctionId {
        self.imports[&id]
    }

    fn declare_unit(&mut self, unit: &Unit) -> ll::FunctionId {
        let point = unit.kind.entry().map(|entry| self.program.entries[entry].point);
        let mut attributes = vec![ll::Attribute::NoUnwind];
        let denormals = self.program.options.denormals;
        attributes.extend(denormals.map(|mode| ll::Attribute::Text(attribute::DENORMALS.into(), mode.name().into())));
        if point.is_some_and(|point| point.waves_include_helpers) {
            attributes.push(ll::Attribute::Text(attribute::WAVES_INCLUDE_HELPERS.into(), "".into()));
        }
        let takes_records = point.is_some_and(|point| Stages::RAY_TRACING.contains(point.stage));
        let records = unit.records.iter().filter(|_| takes_records);
        let records: Vec<_> = records.map(|&(_, ty)| self.pointer_type(Space::Payload, ty)).collect();
        self.declare(&unit.symbol, &unit.function, &records, &attributes)
    }

    fn declare(
        &mut self,
        name: &str,
        function: &Function,
        records: &[ll::TypeId],
        attributes: &[ll::Attribute],
    ) -> ll::FunctionId {
        let mut params: Vec<_> = function.params.iter().map(|&ty| self.value_type(ty)).collect();
        params.extend(records);
        let result = self.value_type(function.result);
        self.symbols.insert(name.into());
        self.module.declare(name, result, &params, attributes)
    }

    /// `name`, with a number after it if it is taken.
    fn fresh_symbol(&mut self, name: &str) -> Box<str> {
        let name =
            if name.is_empty() || name.starts_with("dx.") || name.starts_with("llvm.") { "variable" } else { name };
        let symbol: Box<str> =
            if self.symbols.contains(name) { format!("{name}.{}", self.symbols.len()).into() } else { name.into() };
        self.symbols.insert(symbol.clone());
        symbol
    }

    /// Makes the symbol of a resource, one of whose descriptors has the type `ty`.
    pub fn declare_resource(&mut self, id: ResourceId, range_id: u32, ty: ll::TypeId) {
        let resource = &self.program.interface[id];
        let all = |emitter: &mut Self, one| match resource.extents.is_empty() {
            true => one,
            false => emitter.module.ty(ll::Type::Array(one, resource.count().unwrap_or(0))),
        };
        let described = all(self, ty);
        let pointer = self.module.ty(ll::Type::Pointer(described, 0));
        let (description, variable) = if self.program.is_library() {
            let holds_handles = self.program.dialect.model.0 >= 6;
            let descriptor = if holds_handles { self.slot_type(Slot::Handle, None) } else { ty };
            let global = ll::Global {
                name: self.fresh_symbol(&resource.name),
                content: all(self, descriptor),
                address_space: 0,
                is_constant: true,
                is_internal: false,
                initializer: None,
                alignment: 4,
            };
            let variable = self.module.add_global(global);
            let cast =
                if holds_handles { self.module.constant(pointer, ll::Constant::Cast(variable)) } else { variable };
            (cast, Some((variable, descriptor)))
        } else {
            (self.module.undef(pointer), None)
        };
        self.resources.insert(id, ResourceSymbol { range_id, description, variable });
    }

    fn global(&mut self, id: GlobalId) -> ll::Value {
        if let Some(&known) = self.globals.get(&id) {
            return known;
        }
        let pool = &self.program.pool;
        let (global, content) = (&pool.globals[id], self.memory_type(pool.globals[id].ty));
        // Shared memory is only declared, so that libraries that name the same variable share it.
        let is_internal = global.space != Space::Shared;
        let initializer = is_internal.then(|| match global.initializer {
            Some(constant) => self.constant(constant, true),
            None => self.module.undef(content),
        });
        let translated = ll::Global {
            name: self.fresh_symbol(&global.name),
            content,
            address_space: types::address_space(global.space),
            is_constant: global.space == Space::Constant,
            is_internal,
            initializer,
            alignment: size_and_alignment(pool, global.ty).1,
        };
        let translated = self.module.add_global(translated);
        self.globals.insert(id, translated);
        translated
    }

    /// The address of a zero that drivers and debuggers know by its name.
    fn named_zero(&mut self, name: &'static str) -> ll::Value {
        let module = &mut self.module;
        *self.zeros.entry(name).or_insert_with(|| {
            let word = module.int_type(32);
            let (content, pointer) = (module.ty(ll::Type::Array(word, 1)), module.ty(ll::Type::Pointer(word, 0)));
            let initializer = Some(module.constant(content, ll::Constant::Zero));
            let name = name.into();
            let (is_constant, is_internal) = (true, true);
            let global =
                ll::Global { name, content, address_space: 0, is_constant, is_internal, initializer, alignment: 4 };
            let operands = [module.add_global(global), module.i32(0), module.i32(0)];
            module.constant(pointer, ll::Constant::Address(operands.into()))
        })
    }
}
