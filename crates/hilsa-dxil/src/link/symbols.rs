//! Finds the definitions of functions and variables among the libraries, and gives each its place in the module.

use hilsa_bitcode as ll;
use hilsa_core::{Arena, Code, Dialect, SideTable, Span, VaryingId};
use hilsa_interface::Interface;
use hilsa_ir::{Function, FunctionId, Global, GlobalId, Op, Pool, Space};
use rustc_hash::FxHashMap;

use super::fault::{Fault, Result, require};
use super::resources::Resources;
use super::types::Types;
use super::{Library, raise};
use crate::symbol::unmangled;

/// A function of one of the libraries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Symbol {
    pub library: usize,
    pub function: ll::FunctionId,
}

pub(super) struct Linker<'l> {
    pub libraries: &'l [&'l Library],
    pub dialect: Dialect,
    pub interface: Interface,
    pub functions: Arena<Function>,
    pub types: Types,
    pub resources: Resources<'l>,
    /// The variables that have been raised, by library.
    pub variables: FxHashMap<(usize, ll::GlobalId), GlobalId>,
    /// The payload of each mesh shader that has one.
    pub mesh_payloads: FxHashMap<Symbol, VaryingId>,
    /// For each library whose code is reached, its constructors.
    pub constructors: Vec<Option<Vec<FunctionId>>>,
    definitions: FxHashMap<&'l str, Symbol>,
    declared: FxHashMap<Symbol, FunctionId>,
    imports: FxHashMap<&'l str, FunctionId>,
    /// Those that are declared, but have no body yet.
    pending: Vec<Symbol>,
    external_variables: FxHashMap<&'l str, GlobalId>,
    /// A library that has each external variable, by its name in the source.
    variable_owners: FxHashMap<&'l str, &'l Library>,
}

impl<'l> Linker<'l> {
    pub fn new(libraries: &'l [&'l Library], dialect: Dialect) -> Result<Self> {
        let (mut interface, mut resources, mut definitions) =
            (Interface::default(), Resources::default(), FxHashMap::default());
        for (position, library) in libraries.iter().enumerate() {
            let added = resources.add(&mut interface, position, library);
            added.map_err(|fault| fault.within(|| format!("the table of resources in `{}`", library.name)))?;
            for function in library.definitions() {
                let symbol = library.symbol(function);
                if let Some(other) = definitions.insert(symbol, Symbol { library: position, function }) {
                    let (name, first) = (unmangled(symbol), &libraries[other.library].name);
                    let message = format!("both `{first}` and `{}` define the function `{name}`", library.name);
                    return Err(Fault::Error(Code::LinkConflict, message));
                }
            }
        }
        let (functions, variables, mesh_payloads, declared, imports, pending, external_variables, variable_owners) =
            Default::default();
        Ok(Self {
            libraries,
            dialect,
            interface,
            functions,
            types: Types::new(dialect.native_16bit),
            resources,
            variables,
            mesh_payloads,
            constructors: vec![None; libraries.len()],
            definitions,
            declared,
            imports,
            pending,
            external_variables,
            variable_owners,
        })
    }

    pub fn name(&self, symbol: Symbol) -> &'l str {
        self.libraries[symbol.library].symbol(symbol.function)
    }

    /// A function as messages name it.
    pub fn describe(&self, symbol: Symbol) -> String {
        format!("`{}` in `{}`", unmangled(self.name(symbol)), self.libraries[symbol.library].name)
    }

    /// The function that a library means by one that it defines or declares.
    pub fn definition(&self, symbol: Symbol) -> Option<Symbol> {
        let is_defined = self.libraries[symbol.library].code.functions()[symbol.function].body.is_some();
        if is_defined { Some(symbol) } else { self.definitions.get(self.name(symbol)).copied() }
    }

    /// An empty function with the name and the signature.
    pub fn signature(&mut self, pool: &mut Pool, symbol: Symbol) -> Result<Function> {
        let library = self.libraries[symbol.library];
        let (result, params) = library.code.signature(symbol.function);
        require(!matches!(library.code.definition(result), ll::Type::Pointer(..)))?;
        require(params.iter().all(|&param| *library.code.definition(param) != ll::Type::Void))?;
        let mut raise = |&ty| self.types.raise(pool, (symbol.library, library), ty);
        let (result, params) = (raise(&result)?, params.iter().map(raise).collect::<Result<_>>()?);
        Ok(Function::new(unmangled(library.symbol(symbol.function)), Span::NONE, params, result))
    }

    /// The IR's function for a definition. [`raise_pending`](Self::raise_pending) gives it its body.
    pub fn declare(&mut self, pool: &mut Pool, symbol: Symbol) -> Result<FunctionId> {
        if let Some(&known) = self.declared.get(&symbol) {
            return Ok(known);
        }
        let function = self.signature(pool, symbol).map_err(|fault| fault.within(|| self.describe(symbol)))?;
        let id = self.functions.push(function);
        self.declared.insert(symbol, id);
        self.pending.push(symbol);
        Ok(id)
    }

    /// The IR's function for a declaration that no library defines. Only a library can leave it open.
    pub fn import(&mut self, pool: &mut Pool, symbol: Symbol) -> Result<FunctionId> {
        let name = self.name(symbol);
        if self.dialect.stage.is_some() {
            let (name, caller) = (unmangled(name), &self.libraries[symbol.library].name);
            let is_overloaded = self.definitions.keys().any(|other| unmangled(other) == name);
            let detail = if is_overloaded { " with these parameters" } else { "" };
            let message = format!("`{caller}` calls `{name}`, which no library defines{detail}");
            return Err(Fault::Error(Code::UndefinedFunction, message));
        }
        if !self.imports.contains_key(name) {
            let mut function = self.signature(pool, symbol)?;
            (function.name, function.is_import) = (name.into(), true);
            self.imports.insert(name, self.functions.push(function));
        }
        Ok(self.imports[name])
    }

    /// Raises the declared functions, all that they call, and the constructors of their libraries.
    pub fn raise_pending(&mut self, pool: &mut Pool) -> Result<()> {
        while let Some(symbol @ Symbol { library, .. }) = self.pending.pop() {
            if self.constructors[library].is_none() {
                let constructors = self.libraries[library].constructors();
                let declared = constructors.map(|function| self.declare(pool, Symbol { library, function }));
                self.constructors[library] = Some(declared.collect::<Result<_>>()?);
            }
            let id = self.declared[&symbol];
            let raised = raise::function(self, pool, symbol, id);
            self.functions[id] = raised.map_err(|fault| fault.within(|| self.describe(symbol)))?;
        }
        Ok(())
    }

    /// The variable that all libraries mean by an external one, such as `groupshared` memory.
    pub fn external_variable(
        &mut self,
        pool: &mut Pool,
        library: &'l Library,
        symbol: &'l str,
        variable: Global,
    ) -> Result<GlobalId> {
        let name = unmangled(symbol).split('.').next().unwrap_or(symbol);
        let owner = *self.variable_owners.entry(name).or_insert(library);
        let id = *self.external_variables.entry(symbol).or_insert_with(|| pool.globals.push(variable.clone()));
        // Each compiler cuts a variable into pieces in its own way.
        let fault = if variable.space == Space::Shared && owner.is_from_hilsa() != library.is_from_hilsa() {
            "come from different compilers, and so cannot share"
        } else if (pool.globals[id].ty, pool.globals[id].space) != (variable.ty, variable.space) {
            "disagree on the type of"
        } else {
            return Ok(id);
        };
        let message = format!("`{}` and `{}` {fault} the variable `{name}`", owner.name, library.name);
        Err(Fault::Error(Code::LinkConflict, message))
    }

    /// No compiler sees a cycle that runs through two libraries.
    pub fn check_recursion(&self) -> Result<()> {
        let callees = |id: FunctionId| {
            let insts = self.functions[id].insts.values().iter();
            insts.filter_map(|inst| if let Op::Call(callee) = inst.op { Some(callee) } else { None })
        };
        let mut calls = SideTable::new(&self.functions, 0_usize);
        self.functions.ids().flat_map(callees).for_each(|callee| calls[callee] += 1);
        let mut uncalled: Vec<_> = self.functions.ids().filter(|&id| calls[id] == 0).collect();
        while let Some(caller) = uncalled.pop() {
            for callee in callees(caller) {
                calls[callee] -= 1;
                uncalled.extend((calls[callee] == 0).then_some(callee));
            }
        }
        self.functions.ids().find(|&id| calls[id] > 0).map_or(Ok(()), |id| {
            let message = format!("the calls that lead to `{}` are recursive", self.functions[id].name);
            Err(Fault::Error(Code::Recursion, message))
        })
    }
}
