//! Direct3D's reflection of a stored shader or library, read from the metadata of its DXIL module.
//!
//! The answers are those of DXC's library, whichever of the two compilers wrote the container.

mod buffers;
mod compilation;
mod descriptions;
mod library;
mod listing;
pub(crate) mod node;
mod resources;
mod stage;
mod types;

use std::ffi::CString;

pub use self::buffers::{Buffer, Variable};
pub use self::compilation::{Arguments, Compilation};
pub use self::descriptions::{
    BindDesc, BufferDesc, FunctionDesc, LibraryDesc, Name, ParameterDesc, ShaderDesc, TypeDesc, VariableDesc,
};
use self::descriptions::{COUNTS, LATER_COUNTS};
pub use self::library::{Function, Library};
use self::node::{Declarations, Node};
pub use self::stage::Stage;
pub use self::types::{Members, Type};
use crate::container::runtime_data;
use crate::ops::shader_kind;
use crate::{Container, ReadError};

pub enum Reflection {
    Shader(Box<Shader>),
    Library(Library),
}

impl Reflection {
    pub fn of(container: &Container) -> Result<Self, ReadError> {
        let (version, bitcode) = container.fullest_program()?;
        if version >> 16 == shader_kind(None) {
            let functions = runtime_data::functions(container.part(b"RDAT")?)?;
            Declarations::read(bitcode, |module| Library::read(version, module, functions)).map(Self::Library)
        } else {
            Declarations::read(bitcode, |module| Shader::read(version, module)).map(Box::new).map(Self::Shader)
        }
    }

    pub fn bindings(&self) -> &Bindings {
        match self {
            Self::Shader(shader) => &shader.bindings,
            Self::Library(library) => &library.bindings,
        }
    }
}

/// A description whose name is kept apart, until the caller asks for the two together.
#[derive(Clone)]
pub struct Named<T> {
    pub name: CString,
    pub desc: T,
}

/// A module's resources, and the content of those that are buffers.
pub struct Bindings {
    pub resources: Vec<Named<BindDesc>>,
    pub buffers: Vec<Buffer>,
}

impl Bindings {
    fn read(module: &Declarations, entry: Node, stage: &Stage) -> Option<Self> {
        let resources = resources::read(entry.at(3))?;
        let mut types = types::Types::new(module, stage.has_native_16bit());
        Some(Self {
            buffers: buffers::read(&resources, &mut types)?,
            resources: resources.iter().map(|resource| resource.binding(&mut types)).collect::<Option<_>>()?,
        })
    }
}

pub struct Shader {
    version: u32,
    creator: Option<CString>,
    pub stage: Stage,
    pub bindings: Bindings,
    /// Inputs, outputs and patch constants.
    pub signatures: [Vec<Named<ParameterDesc>>; 3],
    /// How many instructions there are of each sort, by the name that `dx.counters` gives it.
    counters: Vec<(CString, u32)>,
}

impl Shader {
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
            buffers: self.bindings.buffers.len() as u32,
            resources: self.bindings.resources.len() as u32,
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

    fn read(version: u32, module: &Declarations) -> Option<Self> {
        let entry = module.named("dx.entryPoints").next()?;
        let stage = Stage::read(entry.at(4));
        let counters = module.first("dx.counters").pairs();
        Some(Self {
            version,
            creator: module.first("llvm.ident").at(0).text(),
            bindings: Bindings::read(module, entry, &stage)?,
            signatures: [0, 1, 2].map(|index| stage.signature(entry.at(2).at(index), index == 0)),
            counters: counters.filter_map(|(name, count)| Some((name.text()?, count.number()?))).collect(),
            stage,
        })
    }
}
