//! Chooses the entry points and exports of the result, and wraps each in a function that first runs the constructors.

use hilsa_core::{Code, Number, Span, Stages};
use hilsa_interface::{PayloadAccess, PayloadType, Role};
use hilsa_ir::{
    Builder, Entry, Export, Function, FunctionId, Global, GlobalId, Hint, Op, Pool, Space, Type, TypeId, Values,
};

use super::fault::{Fault, Result, require};
use super::library::EntryRecord;
use super::symbols::{Linker, Symbol};
use super::types::source_name;
use super::{LinkOptions, entry, raise};
use crate::Denormals;
use crate::metadata::tags::{self, PAYLOAD_ANNOTATIONS, PAYLOAD_STAGES};
use crate::reflection::node::Node;
use crate::symbol::{renamed, unmangled};

#[derive(Clone)]
pub(super) struct Root<'l> {
    function: Symbol,
    /// What the result calls it.
    symbol: String,
    entry: Option<EntryRecord<'l>>,
}

pub(super) fn choose<'l>(linker: &Linker<'l>, options: LinkOptions) -> Result<Vec<Root<'l>>> {
    let mut all = offered(linker);
    if let Some(stage) = options.dialect.stage {
        let refuse = |message| Fault::Error(Code::InvalidEntryPoint, message);
        let named = all.into_iter().filter(|root| unmangled(&root.symbol) == options.entry);
        let root = named.max_by_key(|root| root.entry.is_some());
        let root = root.ok_or_else(|| refuse(format!("no library has the entry point `{}`", options.entry)))?;
        let place = || linker.describe(root.function);
        let record = root.entry.ok_or_else(|| refuse(format!("{} has no `[shader]` attribute", place())))?;
        let found = entry::stage_of(record).map_err(|fault| fault.within(place))?;
        return match found == stage {
            true => Ok(vec![root]),
            false => Err(refuse(format!("{} is for the {found} stage, but the profile is for {stage}", place()))),
        };
    }
    all.retain(|root| root.entry.is_some() || !options.export_shaders_only);
    if !options.exports.is_empty() {
        all = exported(&all, options.exports)?;
    }
    if all.is_empty() {
        return Err(Fault::Error(Code::InvalidExport, "the libraries have no function to export".into()));
    }
    Ok(all)
}

/// A patch-constant function comes with its hull shader.
fn offered<'l>(linker: &Linker<'l>) -> Vec<Root<'l>> {
    let mut roots = Vec::new();
    for (position, library) in linker.libraries.iter().enumerate() {
        let entries: Vec<_> = library.entries().collect();
        let is_second_phase = |function| entries.iter().any(|entry| entry.patch_constants() == Some(function));
        roots.extend(library.definitions().filter(|&function| !is_second_phase(function)).map(|function| Root {
            function: Symbol { library: position, function },
            symbol: library.symbol(function).into(),
            entry: entries.iter().copied().find(|entry| entry.function == function),
        }));
    }
    roots
}

fn exported<'l>(all: &[Root<'l>], exports: &[(String, String)]) -> Result<Vec<Root<'l>>> {
    let refuse = |message| Err(Fault::Error(Code::InvalidExport, message));
    let mut chosen: Vec<Root> = Vec::new();
    for (name, own) in exports {
        let mut found = all.iter().filter(|root| root.symbol == *own || unmangled(&root.symbol) == own).peekable();
        if found.peek().is_none() {
            return refuse(format!("no library has the function `{own}` to export"));
        }
        for root in found {
            let symbol = renamed(&root.symbol, name);
            match chosen.iter().find(|other| other.symbol == symbol) {
                Some(other) if other.function != root.function => {
                    return refuse(format!("two exports are named `{name}`"));
                }
                Some(_) => {}
                None => chosen.push(Root { symbol, ..root.clone() }),
            }
        }
    }
    Ok(chosen)
}

/// The back end has one mode for all functions.
pub(super) fn denormals(linker: &Linker, roots: &[Root]) -> Result<Option<Denormals>> {
    let mut modes = roots.iter().filter_map(|Root { function: Symbol { library, function }, .. }| {
        let name = linker.libraries[*library].text_attribute(*function, tags::attribute::DENORMALS)?;
        [Denormals::Preserve, Denormals::FlushToZero].into_iter().find(|mode| mode.name() == name)
    });
    let first = modes.next();
    if modes.any(|mode| Some(mode) != first) {
        return Err(Fault::Error(
            Code::LinkConflict,
            "the libraries were compiled with different `-denorm` modes".into(),
        ));
    }
    if first.is_some() && linker.dialect.model.0 < 2 {
        return Err(Fault::Error(Code::ShaderModel, "a library's `-denorm` needs shader model 6.2 or later".into()));
    }
    Ok(first)
}

pub(super) fn root_signatures(linker: &Linker, roots: &[Root]) -> Vec<Option<Vec<u8>>> {
    roots.iter().filter_map(|root| Some(linker.libraries[root.function.library].root_signature(root.entry?))).collect()
}

pub(super) fn define(linker: &mut Linker, pool: &mut Pool, roots: &[Root]) -> Result<(Vec<Entry>, Vec<Export>)> {
    let mut ids = Vec::new();
    for root in roots {
        let library = linker.libraries[root.function.library];
        let id = root.entry.map(|record| entry::add(&mut linker.interface, library, record, &root.symbol)).transpose();
        let id = id.map_err(|fault| fault.within(|| linker.describe(root.function)))?;
        let payload = id.and_then(|id| linker.interface.varyings_of(id).find(|(_, it)| it.role == Role::MeshPayload));
        linker.mesh_payloads.extend(payload.map(|(payload, _)| (root.function, payload)));
        [Some(root.function), second_phase(root)]
            .into_iter()
            .flatten()
            .try_for_each(|it| linker.declare(pool, it).map(drop))?;
        ids.push(id);
    }
    linker.raise_pending(pool)?;
    add_payload_types(linker);

    let mut wrapper = Wrapper::new(linker, pool);
    let (mut entries, mut exports) = (Vec::new(), Vec::new());
    for (root, id) in roots.iter().zip(ids) {
        let Some(id) = id else {
            exports.push(Export { function: wrapper.export(root.function)?, symbol: root.symbol.as_str().into() });
            continue;
        };
        let function = wrapper.entry(root.function, id)?;
        let patch_constants = second_phase(root).map(|function| wrapper.entry(function, id)).transpose()?;
        entries.push(Entry { id, function, patch_constants });
    }
    Ok((entries, exports))
}

fn second_phase(root: &Root) -> Option<Symbol> {
    Some(Symbol { function: root.entry?.patch_constants()?, ..root.function })
}

/// Which stages may read and write each field of the structs marked `[raypayload]`.
fn add_payload_types(linker: &mut Linker) {
    let access = |field: Node| {
        let stages = |first_bit: u32| {
            let allowed =
                (0..).zip(PAYLOAD_STAGES).filter(|(slot, _)| field.at(1).or_zero() >> (4 * slot + first_bit) & 1 != 0);
            Stages::of(&allowed.map(|(_, stage)| stage).collect::<Vec<_>>())
        };
        PayloadAccess { read: stages(0), write: stages(1) }
    };
    let types = &mut linker.interface.payload_types;
    for module in linker.libraries.iter().map(|library| &library.code).filter(|_| linker.dialect.stage.is_none()) {
        for (example, fields) in tags::annotations(module, "dx.dxrPayloadAnnotations", PAYLOAD_ANNOTATIONS) {
            if let Some(hilsa_bitcode::Type::Struct(name, _)) = example.ty().map(|ty| module.definition(ty))
                && types.iter().all(|known| *known.name != *source_name(name))
            {
                types
                    .push(PayloadType { name: source_name(name).into(), fields: fields.items().map(access).collect() });
            }
        }
    }
}

struct Wrapper<'a, 'l> {
    linker: &'a mut Linker<'l>,
    pool: &'a mut Pool,
    /// For each library that has constructors, a variable that says whether they have run.
    guards: Vec<(usize, GlobalId)>,
}

impl<'a, 'l> Wrapper<'a, 'l> {
    fn new(linker: &'a mut Linker<'l>, pool: &'a mut Pool) -> Self {
        let mut guard = || {
            let (ty, initializer) = (TypeId::BOOL, Some(pool.number(Number::bool(false))));
            pool.globals.push(Global {
                name: "constructed".into(),
                space: Space::Private,
                ty,
                initializer,
                span: Span::NONE,
            })
        };
        let needy = linker.constructors.iter().enumerate().filter(|(_, list)| list.iter().flatten().next().is_some());
        let guards = needy.map(|(library, _)| (library, guard())).collect();
        Self { linker, pool, guards }
    }

    fn entry(&mut self, symbol: Symbol, id: hilsa_core::EntryId) -> Result<FunctionId> {
        let callee = self.linker.declare(self.pool, symbol)?;
        let Function { name, params, result, .. } = &self.linker.functions[callee];
        let mut b = Builder::new(self.pool, Function::new(name.clone(), Span::NONE, Vec::new(), TypeId::VOID));
        // An entry point has its own library's constructors inlined.
        construct(&mut b, self.linker, &self.guards, Some(symbol.library));
        let records = self.linker.interface.varyings_of(id).filter(|(_, it)| it.numeric().is_none());
        let mut args = Values::new();
        for ((record, _), &param) in records.zip(params) {
            let Type::Pointer(_, content) = b.pool.ty(param) else { break };
            let pointer = b.pool.pointer(Space::Payload, content);
            args.push(b.emit(Op::Varying(record), pointer, &[]));
        }
        require(args.len() == params.len() && *result == TypeId::VOID)?;
        b.emit(Op::Call(callee), TypeId::VOID, &args);
        Ok(self.linker.functions.push(b.finish()))
    }

    fn export(&mut self, symbol: Symbol) -> Result<FunctionId> {
        let signature = self.linker.signature(self.pool, symbol)?;
        let mut b = Builder::new(self.pool, signature);
        construct(&mut b, self.linker, &self.guards, None);
        raise::forward(self.linker, &mut b, symbol)?;
        Ok(self.linker.functions.push(b.finish()))
    }
}

/// Runs the constructors that have not run yet, but for those of the library that is `exempt`.
fn construct(b: &mut Builder, linker: &Linker, guards: &[(usize, GlobalId)], exempt: Option<usize>) {
    for &(library, guard) in guards {
        let (guard, done) = (b.global(guard), b.bool(true));
        let has_run = if exempt == Some(library) { done } else { b.load(guard) };
        b.store(guard, done);
        b.begin_if(has_run, Hint::None);
        b.begin_otherwise();
        linker.constructors[library].iter().flatten().for_each(|&it| _ = b.emit(Op::Call(it), TypeId::VOID, &[]));
        b.end();
    }
}
