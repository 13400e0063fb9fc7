//! Takes one build of a test through the validator, the translator and the driver.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{fs, process, thread};

use anyhow::{Result, bail};

use crate::dxc::Reference;
use crate::interpret::{self, Watches};
use crate::module::{Binary, Module};
use crate::scene::Scene;
use crate::vulkan::Gpu;

/// A miscompiled loop may never end, and neither may a translator that cannot give it structure.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Run,
    /// For DXIL only.
    Interpret,
    /// Interprets either form under a debugger. If `is_complete`, no value that the test watches may be unavailable.
    Debug {
        is_complete: bool,
    },
}

pub struct Judge {
    reference: Reference,
    gpu: Gpu,
    /// Is told each stage as it begins.
    announce: fn(&str),
}

impl Judge {
    pub fn new(announce: fn(&str)) -> Result<Self> {
        Ok(Self { reference: Reference::load()?, gpu: Gpu::open()?, announce })
    }

    /// Describes the values that the shaders in `folder` get wrong.
    pub fn mistakes(&self, method: Method, test: &Path, folder: &Path) -> Result<Vec<String>> {
        with_deadline(|| {
            let source = String::from_utf8_lossy(&fs::read(test)?).into_owned();
            let scene = Scene::parse(&source)?;
            let binaries = Binary::read_all(folder)?;
            (self.announce)("validator");
            let dxil = binaries.iter().filter(|binary| binary.is_dxil());
            let valid = dxil.map(|binary| self.reference.validate(&binary.bytes)).collect::<Result<Vec<_>>>()?;
            if method == Method::Interpret {
                (self.announce)("interpreter");
                let [only] = &valid[..] else { bail!("only the DXIL of a compute shader can be interpreted") };
                return interpret::run(&scene, &self.reference.disassemble(only)?);
            }
            if let (Method::Debug { is_complete }, [only]) = (method, &binaries[..]) {
                (self.announce)("interpreter");
                let mut watches = Watches::new(&source, is_complete);
                let mistakes = match valid.first() {
                    Some(dxil) => interpret::debug_dxil(&scene, &self.reference.disassemble(dxil)?, &mut watches)?,
                    None => interpret::debug_spirv(&scene, &Module::new(only)?.words, &mut watches)?,
                };
                (self.announce)(&format!("shown\t{}\t{}", watches.counts[0], watches.counts[1]));
                return Ok([mistakes, watches.mistakes()].concat());
            }
            (self.announce)("translator");
            let modules = binaries.iter().map(Module::new).collect::<Result<Vec<_>>>()?;
            (self.announce)("setup");
            self.gpu.run(&scene, &modules, || (self.announce)("driver"))
        })
    }
}

/// Ends the process if the work takes too long.
pub fn with_deadline<T>(work: impl FnOnce() -> T) -> T {
    let (_working, finished) = mpsc::channel::<()>();
    thread::spawn(move || {
        if finished.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            eprintln!("error: not finished after {PATIENCE:?}");
            process::abort();
        }
    });
    work()
}
