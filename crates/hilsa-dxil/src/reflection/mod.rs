//! Direct3D's reflection of a stored shader, read from the metadata of its DXIL module.
//!
//! The answers are those of DXC's library, whichever of the two compilers wrote the container.

mod buffers;
mod descriptions;
mod node;
mod resources;
mod stage;
mod types;

use std::ffi::CString;

use hilsa_bitcode::Module;

pub use self::buffers::{Buffer, Variable};
pub use self::descriptions::{BindDesc, BufferDesc, Name, ParameterDesc, ShaderDesc, TypeDesc, VariableDesc};
use self::descriptions::{COUNTS, LATER_COUNTS};
use self::node::Node;
pub use self::stage::Stage;
pub use self::types::{Members, Type};
use crate::ops::shader_kind;
use crate::{Container, ReadError};

/// A description whose name is kept apart, until the caller asks for the two together.
pub struct Named<T> {
    pub name: CString,
    pub desc: T,
}

pub struct Shader {
    version: u32,
    creator: Option<CString>,
    pub stage: Stage,
    pub buffers: Vec<Buffer>,
    pub resources: Vec<Named<BindDesc>>,
    /// Inputs, outputs and patch constants.
    pub signatures: [Vec<Named<ParameterDesc>>; 3],
    /// How many instructions there are of each sort, by the name that `dx.counters` gives it.
    counters: Vec<(CString, u32)>,
}

impl Shader {
    pub fn of(container: &Container) -> Result<Self, ReadError> {
        let (version, bitcode) = container.fullest_program()?;
        if version >> 16 == shader_kind(None) {
            return Err(ReadError::Library);
        }
        let module = Module::declarations_from_bitcode(bitcode).ok_or(ReadError::Invalid)?;
        Self::read(version, &module).ok_or(ReadError::Invalid)
    }

    /// Its names point into this object.
    pub fn desc(&self) -> ShaderDesc {
        let sum = |names: &[&str]| {
            let counters =
                self.counters.iter().filter(|counter| names.iter().any(|name| name.as_bytes() == counter.0.as_bytes()));
            counters.fold(0_u32, |sum, counter| sum.wrapping_add(counter.1))
        };
        let [inputs, outputs, patch_constants] = self.signatures.each_ref().map(|signature| signature.len() as u32);
        ShaderDesc {
            version: self.version,
            creator: self.creator.as_ref().map(Name::from).unwrap_or_default(),
            buffers: self.buffers.len() as u32,
            resources: self.resources.len() as u32,
            inputs,
            outputs,
            patch_constants,
            counts: COUNTS.map(sum),
            later_counts: LATER_COUNTS.map(sum),
            ..self.stage.settings
        }
    }

    pub fn is_geometry_shader(&self) -> bool {
        self.version >> 16 == shader_kind(Some(hilsa_core::Stage::Geometry))
    }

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
