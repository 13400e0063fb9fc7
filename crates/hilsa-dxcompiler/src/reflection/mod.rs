//! Direct3D's reflection of a stored shader, read from the metadata of its DXIL module.
//!
//! The answers are those of DXC's library, whichever of the two compilers wrote the container.

mod buffers;
mod descriptions;
mod interfaces;
mod node;
mod resources;
mod stage;
mod types;

use std::ffi::CString;
use std::sync::Arc;

use hilsa_bitcode::Module;

use self::buffers::Buffer;
use self::descriptions::{BindDesc, ParameterDesc};
use self::node::Node;
use self::stage::Stage;
use crate::com::{HResult, Result, Unknown};

/// The stage that a library has in its version word.
const LIBRARY: u32 = 6;

/// A description whose name is kept apart, until the caller asks for the two together.
struct Named<T> {
    name: CString,
    desc: T,
}

struct Shader {
    version: u32,
    creator: Option<CString>,
    stage: Stage,
    buffers: Vec<Arc<Buffer>>,
    resources: Vec<Named<BindDesc>>,
    /// Inputs, outputs and patch constants.
    signatures: [Vec<Named<ParameterDesc>>; 3],
    /// How many instructions there are of each sort, by the name that `dx.counters` gives it.
    counters: Vec<(CString, u32)>,
}

pub fn reflect(version: u32, bitcode: &[u8]) -> Result<Unknown> {
    if version >> 16 == LIBRARY {
        return Err(HResult::NOT_IMPLEMENTED);
    }
    let module = Module::declarations_from_bitcode(bitcode).ok_or(HResult::CONTAINER_INVALID)?;
    Shader::read(version, &module).map(Unknown::new).ok_or(HResult::CONTAINER_INVALID)
}

impl Shader {
    fn read(version: u32, module: &Module) -> Option<Self> {
        let first = |name| Node::named(module, name).next().unwrap_or(Node::absent(module));
        let entry = Node::named(module, "dx.entryPoints").next()?;
        let stage = Stage::read(entry.at(4));
        let resources = resources::read(entry.at(3))?;
        let mut types = types::Types::new(module, stage.has_native_16bit());
        Some(Self {
            version,
            creator: first("llvm.ident").at(0).text(),
            buffers: buffers::read(&resources, &mut types)?,
            resources: resources.iter().map(|resource| resource.binding(&mut types)).collect::<Option<_>>()?,
            signatures: [0, 1, 2].map(|index| stage.signature(entry.at(2).at(index), index == 0)),
            counters: first("dx.counters")
                .pairs()
                .filter_map(|(name, count)| Some((name.text()?, count.number()?)))
                .collect(),
            stage,
        })
    }
}
