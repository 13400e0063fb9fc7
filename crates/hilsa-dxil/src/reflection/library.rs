//! A library's functions, and which of its resources each uses.

use std::ffi::CString;

use rustc_hash::{FxHashMap, FxHashSet};

use super::node::Declarations;
use super::stage::{Stage, requirements};
use super::{Bindings, FunctionDesc, Name};
use crate::analysis::ShaderFlags;
use crate::container::runtime_data::StoredFunction;

pub struct Library {
    pub bindings: Bindings,
    /// In the order of their names.
    pub functions: Vec<Function>,
}

pub struct Function {
    /// Mangled, unless it is the entry point of a stage that has a profile.
    name: CString,
    version: u32,
    requirements: u64,
    /// Positions in [`Bindings::resources`].
    pub resources: Vec<u32>,
    /// Positions in [`Bindings::buffers`].
    pub buffers: Vec<u32>,
}

impl Library {
    pub(super) fn read(version: u32, module: &Declarations, listed: Vec<StoredFunction>) -> Option<Self> {
        // The first entry has no function, and holds what belongs to the whole library.
        let whole = module.named("dx.entryPoints").next()?;
        let bindings = Bindings::read(module, whole, &Stage::read(whole.at(4)))?;
        let early = module.named("dx.entryPoints").filter(|entry| Stage::read(entry.at(4)).tests_depth_early());
        let early: FxHashSet<_> = early.filter_map(|entry| entry.at(1).text()).collect();

        // DXC finds a resource's buffer by name, and so misses that of an array of structured buffers.
        let by_name: FxHashMap<_, _> =
            bindings.buffers.iter().map(|it| (&it.name, it.desc.is_structured())).zip(0..).collect();
        let buffer_of: Vec<_> = (bindings.resources.iter())
            .map(|it| it.desc.buffer_is_structured().and_then(|kind| by_name.get(&(&it.name, kind)).copied()))
            .collect();

        let function = |stored: StoredFunction| {
            let name = CString::new(stored.symbol).ok()?;
            let buffers = stored.resources.iter().map(|&position| buffer_of.get(position as usize).copied());
            let features = stored.features & !ShaderFlags::USES_DERIVATIVES.feature_bits();
            Some(Function {
                version: stored.kind << 16 | version & 0xFFFF,
                requirements: requirements(features, early.contains(&name)),
                buffers: buffers.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect(),
                resources: stored.resources,
                name,
            })
        };
        let mut functions: Vec<_> = listed.into_iter().map(function).collect::<Option<_>>()?;
        functions.sort_by(|a, b| a.name.cmp(&b.name));
        Some(Self { bindings, functions })
    }
}

impl Function {
    /// Its name points into this object.
    pub fn desc(&self) -> FunctionDesc {
        FunctionDesc {
            version: self.version,
            buffers: self.buffers.len() as u32,
            resources: self.resources.len() as u32,
            requirements: self.requirements,
            name: Name::from(&self.name),
            ..FunctionDesc::default()
        }
    }
}
